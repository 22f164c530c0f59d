import type { Proposal } from "../decision/proposal.ts";
import { approversOf } from "../queue/listing.ts";
import { type Actor, may } from "../roles.ts";

/** The people whom a notice concerns: some by name, and whoever has the right to act on it. */
export interface Audience {
  userIds: string[];
  holders: { of: "decide" | "manage"; except: string | null } | null;
}

export const deciders: Audience["holders"] = { of: "decide", except: null };
export const managers: Audience["holders"] = { of: "manage", except: null };

export function whoMayApprove(card: Pick<Proposal, "grounds" | "proposed">): Audience["holders"] {
  const { needsManager, except } = approversOf(card);
  return { of: needsManager ? "manage" : "decide", except };
}

export function audienceOf(named: (Actor | undefined)[], holders: Audience["holders"]): Audience {
  return { userIds: named.flatMap((person) => person?.id ?? []), holders };
}

export function concerns({ userIds, holders }: Audience, { id, role }: Actor): boolean {
  if (!may(role, "decide")) return false;
  if (userIds.includes(id)) return true;
  return holders !== null && may(role, holders.of) && id !== holders.except;
}
