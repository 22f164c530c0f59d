import { createHash } from "node:crypto";
import type { ConnectorCapabilities } from "../../src/domain/booking/capabilities.ts";

/** A number from 0 up to 1. It follows from the seed and the question, whatever was asked before. */
export type Dice = (...question: (string | number)[]) => number;

export function diceFor(seed: number): Dice {
  return (...question) =>
    createHash("sha256")
      .update([seed, ...question].join("\n"))
      .digest()
      .readUInt32BE() /
    2 ** 32;
}

/** The shares add up to 100. */
export function pick<Choice extends string>(roll: number, shares: Record<Choice, number>): Choice {
  let below = 0;
  for (const choice of Object.keys(shares) as Choice[]) {
    below += shares[choice];
    if (roll * 100 < below) return choice;
  }
  throw new RangeError(`The shares add up to ${below}.`);
}

export const timeoutMs = 3000;
export const settlesWithinSeconds = 2;
export const maxClockSkewSeconds = 1;

const always = { timeoutMs, maxClockSkewSeconds };
const answers = { lookup: true, settlesWithinSeconds };
const deduplicates = { deduplicatesForSeconds: 40 };

export const connectors = {
  "look-up": { ...always, ...answers },
  "look-up-and-deduplication": { ...always, ...answers, ...deduplicates },
  deduplication: { ...always, ...deduplicates },
  neither: always,
} satisfies Record<string, Partial<ConnectorCapabilities>>;
export type ConnectorName = keyof typeof connectors;

export const declaredBy = (name: ConnectorName): Partial<ConnectorCapabilities> => connectors[name];

const connectorShares = {
  "look-up": 35,
  "look-up-and-deduplication": 35,
  deduplication: 15,
  neither: 15,
};
const approvalShares = { once: 80, twice_at_once: 10, against_a_rival: 10 };

/** What the desk does about one late shipment. */
export interface Story {
  shipment: string;
  connector: ConnectorName;
  decision: keyof typeof approvalShares | "denied" | "undecided";
}

export const faultKinds = [
  "kill_in_call",
  "kill_anywhere",
  "freeze_in_call",
  "freeze_anywhere",
  "terminate_in_call",
  "restart_database",
  "crash_database",
] as const;
export type FaultKind = (typeof faultKinds)[number];

export interface Fault {
  kind: FaultKind;
  /** It strikes at this order to reach the carrier, or this approval to be sent, in its wave. */
  cue: number;
  dice: Dice;
}

export interface Wave {
  stories: Story[];
  fault: Fault;
}

export interface Size {
  bookings: number;
  faults: Record<FaultKind, number>;
}

/** One fault a wave, with the bookings shared out evenly, and one card that is never approved. */
export function planWaves(dice: Dice, { bookings, faults }: Size): Wave[] {
  const kinds = faultKinds
    .flatMap((kind) => Array.from({ length: faults[kind] }, (_, n) => ({ kind, n })))
    .sort((a, b) => dice("order", a.kind, a.n) - dice("order", b.kind, b.n))
    .map(({ kind }) => kind);
  if (bookings < kinds.length) throw new RangeError(`It takes ${kinds.length} bookings or more.`);

  return kinds.map((kind, wave) => {
    const bookingsBefore = (index: number) => Math.floor((index * bookings) / kinds.length);
    const count = bookingsBefore(wave + 1) - bookingsBefore(wave);
    const stories = Array.from({ length: count + 1 }, (_, n): Story => {
      const shipment = `S-${wave}-${n}`;
      const unapproved = wave % 2 ? "denied" : "undecided";
      return {
        shipment,
        connector: pick(dice("connector", shipment), connectorShares),
        decision: n === 0 ? unapproved : pick(dice("decision", shipment), approvalShares),
      };
    });
    const cue = Math.floor((dice("cue", wave) * count) / 2);
    return { stories, fault: { kind, cue, dice: (...asked) => dice("fault", wave, ...asked) } };
  });
}
