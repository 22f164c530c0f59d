import type { Case } from "../../domain/case/case.ts";
import type { Change } from "../../domain/case/shipment-record.ts";
import { snoozeRefusal } from "../../domain/queue/snooze.ts";
import { invalid, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, decidingRoles, permissionRefusal } from "../../domain/roles.ts";
import { formatInstant, type Instant } from "../../domain/time.ts";
import { enabledWithRoles } from "../../store/access/users.ts";
import { commit } from "../commit.ts";
import { type LockedShipment, withShipment } from "../context.ts";
import { enteredBy } from "../entered-evidence.ts";
import type { CaseServices, Services } from "../services.ts";
import { caseIn, storedCaseIn } from "../situation.ts";

// Owners, snoozes and comments are journaled, and leave a case's version and open cards alone.

export function possibleOwners(services: Pick<Services, "db">): Promise<Actor[]> {
  return enabledWithRoles(services.db, decidingRoles);
}

export async function ownerWithId(services: Pick<Services, "db">, id: string): Promise<Actor> {
  const owner = (await possibleOwners(services)).find((each) => each.id === id);
  if (owner) return owner;
  const message = "An owner must be an operator, a manager or an admin who can sign in.";
  throw new Refused(invalid("not_an_owner", message, "ownerId"));
}

export function assign(services: CaseServices, actor: Actor, caseId: string, owner: Actor | null) {
  return triage(services, actor, caseId, ({ owner: before, ...rest }) => {
    if (before?.id === owner?.id) return null;
    return {
      type: "case.assigned",
      case: { ...rest, ...(owner && { owner }) },
      evidence: [enteredBy(actor, owner ? `Assigned it to ${owner.name}.` : "Took its owner off.")],
    };
  });
}

/** With no `until`, it wakes the case. */
export function snooze(
  services: CaseServices,
  actor: Actor,
  caseId: string,
  until: Instant | null,
) {
  return triage(services, actor, caseId, ({ snooze: before, ...rest }, locked) => {
    if (!until) {
      if (!before) return null;
      return { type: "case.snoozed", case: rest, evidence: [enteredBy(actor, "Woke it.")] };
    }
    const current = caseIn(locked, caseId);
    refuseIf(snoozeRefusal(current, until, locked.now));
    return {
      type: "case.snoozed",
      case: { ...rest, snooze: { since: locked.now, until, atVersion: current.version } },
      evidence: [enteredBy(actor, `Snoozed it until ${formatInstant(until)}.`)],
    };
  });
}

export function comment(services: CaseServices, actor: Actor, caseId: string, text: string) {
  return triage(services, actor, caseId, (stored) => ({
    type: "case.commented",
    case: stored,
    evidence: [enteredBy(actor, text)],
  }));
}

export async function triage(
  services: CaseServices,
  actor: Actor,
  id: string,
  changeTo: (stored: Case, locked: LockedShipment) => Change | null | Promise<Change>,
): Promise<void> {
  refuseIf(permissionRefusal(actor, "decide"));
  await withShipment(services, { kind: "case", id }, async (locked) => {
    const change = await changeTo(storedCaseIn(locked, id), locked);
    if (change) await commit(locked, actor.id, [change]);
  });
}

export interface BulkOutcome {
  done: string[];
  refused: { id: string; code: string; message: string }[];
}

/** Each case has its own transaction, so one that is refused holds up none of the others. */
export async function inBulk<Item extends { id: string }>(
  cases: Item[],
  act: (item: Item) => Promise<unknown>,
): Promise<BulkOutcome> {
  const outcome: BulkOutcome = { done: [], refused: [] };
  for (const item of cases) {
    try {
      await act(item);
      outcome.done.push(item.id);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      const { code, message } = error.refusal;
      outcome.refused.push({ id: item.id, code, message });
    }
  }
  return outcome;
}
