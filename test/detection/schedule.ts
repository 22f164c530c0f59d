import { Dice } from "../simulation/dice.ts";

/** Seeds share a store, a clock and their files in batches of this many. */
const batchSize = 200;

export type Feed = "ERP" | "forwarder";

/** What a whole batch does at once. `at` is in days, and `of` is an earlier step. */
export type Step = { number: number; at: number } & (
  | { kind: "import"; source: Feed | "carrier" }
  | { kind: "replay" | "undo"; source: Feed | "carrier"; of: number }
  | { kind: "people" | "days pass" }
);

const mix = { ERP: 5, forwarder: 3, carrier: 4, people: 5, "days pass": 3, replay: 2, undo: 2 };
export const minute = 1 / (24 * 60);

export function batchOf(seed: number): number {
  return Math.ceil(seed / batchSize);
}

/** It follows from the batch's number alone, so that one seed replays without the others. */
export function scheduleOf(batch: number): Step[] {
  const dice = new Dice(-batch);
  const left = Object.entries(mix).flatMap(([kind, count]) =>
    Array<keyof typeof mix>(count).fill(kind as keyof typeof mix),
  );
  const steps: Step[] = [];
  let standing: Extract<Step, { source: string }>[] = [];
  let day = 0;

  for (let number = 0; left.length > 0; number += 1) {
    const canLookBack = standing.length > 2;
    const open = left.filter((kind) => canLookBack || (kind !== "replay" && kind !== "undo"));
    const kind = number === 0 ? "ERP" : dice.pick(open);
    left.splice(left.indexOf(kind), 1);
    if (kind === "days pass") day += dice.between(1, 7);

    // The desk works in the morning, so a message of an earlier afternoon is plainly older or newer.
    const when = { number, at: day + (9 * 60 + 5 * number) * minute };
    if (kind === "people" || kind === "days pass") {
      steps.push({ ...when, kind });
    } else if (kind === "undo") {
      const undone = dice.pick(standing.slice(1).slice(-5));
      standing = standing.filter((step) => step !== undone);
      steps.push({ ...when, kind, source: undone.source, of: undone.number });
    } else {
      const old = kind === "replay" && dice.pick(standing.filter((it) => it.kind === "import"));
      const step: (typeof standing)[number] = old
        ? { ...when, kind: "replay", source: old.source, of: old.number }
        : { ...when, kind: "import", source: kind as Feed | "carrier" };
      standing.push(step);
      steps.push(step);
    }
  }
  return steps;
}

const startMs = Date.UTC(2027, 0, 4);

export function instantOf(at: number): string {
  return new Date(startMs + Math.round(at / minute) * 60_000).toISOString();
}

export function dateOf(day: number): string {
  return instantOf(day).slice(0, 10);
}
