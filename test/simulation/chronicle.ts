import { Dice } from "./dice.ts";
import { type Fault, faultRates, type Happening } from "./faults.ts";
import { Timeline } from "./timeline.ts";

export const promises = {
  duplicate: "One approval never makes two bookings.",
  unapproved: "Nothing is ordered without an approval that still holds.",
  overlap: "Nothing is booked while another order for the shipment is unsettled.",
  overspend: "Spend stays within every limit.",
  contradiction: "No report contradicts the carrier's ledger.",
  lost: "No approval is lost.",
  unsettled: "Once faults stop, all that can be settled is.",
  error: "No use case throws, except to refuse.",
};

export type PromiseName = keyof typeof promises;

/** Early in a month, so that a whole history falls under one budget. */
const start = "2027-01-04T09:00:00.000Z";

/** One history's time, luck and record: what happened, and which promises it broke. */
export class Chronicle {
  readonly timeline = new Timeline(start);
  readonly dice: Dice;
  readonly trace: string[] = [];
  readonly reached = new Map<string, number>();
  readonly breaches: { promise: PromiseName; how: string }[] = [];
  isCalm = false;
  readonly #faults: Set<string>;

  constructor(seed: number) {
    this.dice = new Dice(seed);
    // With every fault on, the common ones would crowd out what only a few together can reach.
    const share = this.dice.pick([0.2, 0.4, 0.7]);
    this.#faults = new Set(Object.keys(faultRates).filter(() => this.dice.chance(share)));
  }

  note(who: string, what: string): void {
    const time = this.timeline.now.slice(8, 23).replace("T", " ");
    this.trace.push(`${time}  ${who.padEnd(10)} ${what}`);
  }

  count(name: string): void {
    this.reached.set(name, (this.reached.get(name) ?? 0) + 1);
  }

  /** Whether this fault happens here and now. */
  strikes(fault: Fault, who: string): boolean {
    if (this.isCalm || !this.#faults.has(fault)) return false;
    if (!this.dice.chance(faultRates[fault])) return false;
    this.count(fault);
    this.note(who, `FAULT: ${fault}`);
    return true;
  }

  happens(happening: Happening, who: string, detail?: string): void {
    this.count(happening);
    this.note(who, detail ? `${happening}: ${detail}` : happening);
  }

  breaks(promise: PromiseName, how: string): void {
    if (this.breaches.some((breach) => breach.how === how)) return;
    this.breaches.push({ promise, how });
    this.note("BROKEN", `${promise}: ${how}`);
  }
}
