import { mismatchCauses } from "../../src/domain/booking/booking.ts";
import { bookingStatuses, cancellationStatuses } from "../../src/domain/booking/lifecycle.ts";
import { type Chronicle, promises } from "./chronicle.ts";
import { declarations } from "./declarations.ts";
import { faultRates, happenings } from "./faults.ts";

/** The refusals that show a guard was really leaned on. */
const refusals = [
  "earlier_booking_unresolved",
  "digest_mismatch",
  "action_changed",
  "case_version_changed",
  "policy_changed",
  "quote_expired",
  "proposal_denied",
  "above_approver_limit",
  "second_person_required",
  "above_absolute_cap",
  "over_budget",
  "too_early_to_attest",
  "already_taken",
  "carrier_not_answering",
  "booking_not_recorded",
];

/** A run that never reaches one of these says nothing about it. */
const mustReach = {
  Faults: Object.keys(faultRates),
  Happenings: [...happenings],
  Statuses: [
    ...bookingStatuses.map((status) => `booking ${status}`),
    ...cancellationStatuses.map((status) => `cancellation ${status}`),
    ...mismatchCauses.map((cause) => `mismatch ${cause}`),
  ],
  Refusals: refusals.map((code) => `refusal ${code}`),
  Connectors: declarations.map(([name]) => `connector: ${name}`),
};

/** How often each thing was reached, over many histories. */
export class Tally {
  readonly #counts = new Map<string, number>();

  add({ reached }: Chronicle): void {
    for (const [name, count] of reached) this.#counts.set(name, this.of(name) + count);
  }

  of(name: string): number {
    return this.#counts.get(name) ?? 0;
  }

  neverReached(): string[] {
    return Object.values(mustReach)
      .flat()
      .filter((name) => this.of(name) === 0);
  }

  toString(): string {
    const Outcomes = [...this.#counts.keys()].filter((name) => name.startsWith("outcome")).sort();
    const line = (name: string) => `${String(this.of(name)).padStart(8)}  ${name}`;
    return Object.entries({ ...mustReach, Outcomes })
      .map(([title, names]) => [title, ...names.map(line)].join("\n"))
      .join("\n\n");
  }
}

export function breachesIn({ breaches }: Chronicle, seed: number): string[] {
  return breaches.map(({ promise, how }) => `Seed ${seed} breaks "${promises[promise]}" ${how}`);
}
