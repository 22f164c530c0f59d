import type { ReliedOn } from "../../domain/case/shipment-record.ts";
import type { Assessment } from "../../domain/decision/assessment.ts";
import type { Policy } from "../../domain/decision/policy.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import type { Role } from "../../domain/roles.ts";
import { type Instant, msBetween } from "../../domain/time.ts";
import { overlapMs } from "../bundle/context.ts";
import type { History, Records, Step } from "../bundle/history.ts";
import { termsShown } from "./shown-policy.ts";

/** The last of these changes that was sealed before the step, and any that it had only just replaced. */
function inForce<Data extends object>(changes: Step<Data>[], step: Step): Data[] {
  const earlier = changes.filter(({ index }) => index < step.index);
  const stillCounts = (_: unknown, place: number) => {
    const replacement = earlier[place + 1];
    return !replacement || msBetween(replacement.entry.at, step.entry.at) < overlapMs;
  };
  return earlier.filter(stillCounts).map(({ entry }) => entry.data);
}

export function policiesAt(history: History, step: Step): Policy[] {
  return inForce(history.policies, step).map(({ policy }) => policy);
}

export function policyAt(history: History, step: Step, version: number): Policy | undefined {
  return policiesAt(history, step).find((policy) => policy.version === version);
}

/** The roles that a user may have held at this step. A disabled or unknown user has none. */
export function rolesAt(history: History, step: Step, userId: string): Role[] {
  const changes = history.roles.filter(({ entry }) => entry.data.user.id === userId);
  return inForce(changes, step).flatMap(({ user }) => (user.disabled ? [] : user.role));
}

export function situationFrom(
  records: Records,
  reliedOn: ReliedOn,
  policy: Policy,
  now: Instant,
  recorded: Assessment | undefined,
): Situation {
  const [shipment, options] = [records.shipment(), records.options];
  if (!shipment) throw new Error("no entry before it carries the shipment");
  return { now, shipment, options, case: reliedOn.case, ...termsShown(policy, reliedOn, recorded) };
}
