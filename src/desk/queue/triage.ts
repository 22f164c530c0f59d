import type { Case } from "../../domain/case/case.ts";
import type { Change } from "../../domain/case/file.ts";
import { snoozeRefusal } from "../../domain/queue/snooze.ts";
import { invalid, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, may, permissionRefusal, roles } from "../../domain/roles.ts";
import { formatInstant, type Instant } from "../../domain/time.ts";
import { enabledWithRoles } from "../../store/access/users.ts";
import { commit } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { type LockedFile, withFile } from "../open-file.ts";
import { caseIn, storedCaseIn } from "../situation.ts";
import { enteredBy } from "../testimony.ts";

// Housekeeping on a case. It is journaled, and leaves the version and every open card alone.

export function possibleOwners(desk: Desk): Promise<Actor[]> {
  const deciders = roles.filter((role) => may(role, "decide"));
  return enabledWithRoles(desk.db, deciders);
}

export async function ownerWithId(desk: Desk, id: string): Promise<Actor> {
  const owner = (await possibleOwners(desk)).find((each) => each.id === id);
  if (owner) return owner;
  const message = "An owner must be an operator, a manager or an admin who can sign in.";
  throw new Refused(invalid("not_an_owner", message, "ownerId"));
}

export function assign(desk: Desk, actor: Actor, caseId: string, owner: Actor | null) {
  return triage(desk, actor, caseId, ({ owner: before, ...rest }) => {
    if (before?.id === owner?.id) return null;
    return {
      type: "case.assigned",
      case: { ...rest, ...(owner && { owner }) },
      evidence: [enteredBy(actor, owner ? `Assigned it to ${owner.name}.` : "Took its owner off.")],
    };
  });
}

/** With no `until`, it wakes the case. */
export function snooze(desk: Desk, actor: Actor, caseId: string, until: Instant | null) {
  return triage(desk, actor, caseId, ({ snooze: before, ...rest }, locked) => {
    if (!until) {
      if (!before) return null;
      return { type: "case.snoozed", case: rest, evidence: [enteredBy(actor, "Woke it.")] };
    }
    const current = caseIn(locked, caseId);
    refuseIf(snoozeRefusal(current, until, locked.now));
    return {
      type: "case.snoozed",
      case: { ...rest, snooze: { until, atVersion: current.version } },
      evidence: [enteredBy(actor, `Snoozed it until ${formatInstant(until)}.`)],
    };
  });
}

export function comment(desk: Desk, actor: Actor, caseId: string, text: string) {
  return triage(desk, actor, caseId, (stored) => ({
    type: "case.commented",
    case: stored,
    evidence: [enteredBy(actor, text)],
  }));
}

async function triage(
  desk: Desk,
  actor: Actor,
  id: string,
  changeTo: (stored: Case, locked: LockedFile) => Change | null,
): Promise<void> {
  refuseIf(permissionRefusal(actor, "decide"));
  await withFile(desk, { kind: "case", id }, async (locked) => {
    const change = changeTo(storedCaseIn(locked, id), locked);
    if (change) await commit(locked, actor.id, [change]);
  });
}
