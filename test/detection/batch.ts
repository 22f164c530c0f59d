// Plays the seeds of one batch in lock step on one store, and checks every shipment after every step.

import { workUntilIdle } from "../../src/desk/bookings/worker.ts";
import { sealAndVerify } from "../../src/desk/evidence/verify-journal.ts";
import { undoImport } from "../../src/desk/imports/undo-import.ts";
import type { Case } from "../../src/domain/case/case.ts";
import { sheetOf, trackingFileOf } from "./files.ts";
import { hiddenIdOf, type Office, openOffice } from "./office.ts";
import type { Message } from "./oracle.ts";
import { act } from "./people.ts";
import { batchOf, dateOf, type Feed, instantOf, type Step, scheduleOf } from "./schedule.ts";
import { describeEntry, noteOriginalAfterUndo, noteSheet, type Shipment, World } from "./world.ts";

export interface History {
  seed: number;
  trace: string[];
  reached: Set<string>;
  /** The first, after which the seed is not looked at again. */
  breach: string | null;
}

export interface Outcome {
  histories: History[];
  /** How often a shipment was checked, had to have a case, and had bounds that differed. */
  counts: { checks: number; late: number; inDoubt: number };
  journalFindings: string[];
}

export interface PlayOptions {
  /** Ends the batch at the first step with a breach that has these words. */
  until?: string;
}

/** The seeds must all be of one batch. */
export async function playBatch(seeds: number[], options: PlayOptions = {}): Promise<Outcome> {
  const office = await openOffice();
  try {
    return await new Batch(office, seeds).play(options);
  } finally {
    await office.close();
  }
}

/** Each at another shipment, so their order plays no part. */
const peopleAtOnce = 4;

class Batch {
  readonly #office: Office;
  readonly #worlds: World[];
  readonly #steps: Step[];
  readonly #breaches = new Map<World, string>();
  readonly #counts = { checks: 0, late: 0, inDoubt: 0 };
  /** By step. */
  readonly #imports = new Map<number, { id: string; content: string }>();
  #openCases = new Map<string, Case[]>();

  constructor(office: Office, seeds: number[]) {
    this.#office = office;
    this.#worlds = seeds.map((seed) => new World(seed));
    this.#steps = scheduleOf(batchOf(seeds[0] ?? 1));
  }

  get #sound(): World[] {
    return this.#worlds.filter((world) => !this.#breaches.has(world));
  }

  async play({ until }: PlayOptions): Promise<Outcome> {
    const { services, clock } = this.#office;
    const isDone = () =>
      until !== undefined && [...this.#breaches.values()].some((it) => it.includes(until));
    for (const step of this.#steps) {
      if (isDone()) break;
      clock.advanceTo(instantOf(step.at));
      for (const world of this.#sound) world.trace.push(headingOf(step));
      await this.#take(step);
      await this.#check(step);
    }

    const report = isDone() ? null : await sealAndVerify(services, {});
    const findings = report?.checks.flatMap((check) => check.findings) ?? [];
    const histories = this.#worlds.map((world) => {
      const { seed, trace, reached } = world;
      return { seed, trace, reached, breach: this.#breaches.get(world) ?? null };
    });
    return {
      histories,
      counts: this.#counts,
      journalFindings: findings.map(({ message }) => message),
    };
  }

  async #take(step: Step): Promise<void> {
    if (!("source" in step)) {
      return step.kind === "people"
        ? this.#letPeopleAct(step)
        : workUntilIdle(this.#office.services);
    }
    if (step.kind === "undo") return this.#undo(step.of);

    const { source, number } = step;
    let content: string;
    if (step.kind === "replay") content = this.#replayed(step, step.of, source);
    else content = source === "carrier" ? this.#trackingFile(step) : this.#sheet(step, source);
    const id = await this.#office.upload(
      source === "carrier" ? "status.edi" : `${source}.csv`,
      content,
    );
    this.#imports.set(number, { id, content });
  }

  #sheet(step: Step, feed: Feed): string {
    const listed = this.#sound.flatMap((world) => {
      const entries = world.entriesIn(feed, step);
      return world.shipments.flatMap((shipment) => {
        const { reference } = shipment;
        const entry = entries.get(shipment) ?? null;
        noteSheet(shipment, { by: feed, at: step.at, file: step.number }, entry);
        if (entry) world.trace.push(`    ${reference}: ${describeEntry(entry)}`);
        return entry ? [{ reference, naming: world.naming, entry }] : [];
      });
    });
    return sheetOf(feed, step.number, listed);
  }

  #trackingFile(step: Step): string {
    const messages = this.#sound.flatMap((world) =>
      world.messagesIn(step).map(([{ oracle }, message]) => {
        oracle.messages.push(message);
        world.trace.push(`    ${describeMessage(message)}`);
        return message;
      }),
    );
    return trackingFileOf(step.at, messages);
  }

  #replayed({ at, number }: Step, old: number, by: string): string {
    for (const shipment of this.#sound.flatMap((world) => world.shipments)) {
      const sheet = shipment.sheets.find(({ file }) => file === old);
      if (sheet) noteSheet(shipment, { by, at, file: number, doubt: "stale" }, sheet.entry);
      for (const { files } of shipment.oracle.messages) if (files.includes(old)) files.push(number);
    }
    return this.#imports.get(old)?.content ?? "";
  }

  async #undo(file: number): Promise<void> {
    const { services, person } = this.#office;
    const { kept } = await undoImport(
      services,
      person,
      this.#imports.get(file)?.id ?? "",
      "The wrong file.",
    );
    const importedAt = this.#steps[file]?.at ?? 0;

    for (const world of this.#sound) {
      for (const shipment of world.shipments) {
        const undone = shipment.sheets.find((sheet) => sheet.file === file);
        shipment.sheets = shipment.sheets.filter((sheet) => sheet !== undone);
        if (!kept.some(({ reference }) => reference === shipment.reference)) {
          const relisting = shipment.sheets.find(
            (it) => it.by === undone?.by && it.at > importedAt && it.entry,
          );
          shipment.oracle.undo(file, relisting);
          if (undone?.entry) noteOriginalAfterUndo(shipment, undone);
        } else if (world.bookedAt !== null && world.bookedAt > importedAt) {
          world.happens("an undo leaves what a booking rests on");
        } else {
          this.#breaches.set(
            world,
            `${shipment.reference} was not undone, though no booking rests on it.`,
          );
        }
      }
    }
  }

  async #letPeopleAct({ at }: Step): Promise<void> {
    const office = this.#office;
    const rows = await office.services.db.selectFrom("shipments").select("record").execute();
    const pages = new Map(rows.map(({ record }) => [record.reference, record]));
    const waiting = this.#sound;
    const work = async () => {
      for (let world = waiting.pop(); world; world = waiting.pop()) {
        const page = pages.get(world.shipment.reference);
        if (!page || page.lines.length === 0) continue;
        const open = this.#openCases
          .get(page.reference)
          ?.find(({ status }) => status === "detected");
        try {
          await act({ office, world, at, page, open });
        } catch (error) {
          this.#breaches.set(world, `The desk refused a person. ${error}`);
        }
      }
    };
    await Promise.all(Array.from({ length: peopleAtOnce }, work));
  }

  async #check(step: Step): Promise<void> {
    const rows = await this.#office.services.db
      .selectFrom("cases")
      .select("record")
      .where("status", "!=", "closed")
      .execute();
    this.#openCases = new Map();
    for (const { record } of rows) {
      const others = this.#openCases.get(record.shipmentReference) ?? [];
      this.#openCases.set(record.shipmentReference, [...others, record]);
    }
    for (const world of this.#sound) {
      const [breach] = world.shipments.flatMap((it) => this.#breachOn(world, it, step.at) ?? []);
      if (breach) this.#breaches.set(world, `After step ${step.number}, ${breach}`);
    }
  }

  #breachOn(world: World, { reference, oracle }: Shipment, at: number): string | null {
    const cases = this.#openCases.get(reference) ?? [];
    const open = cases.find(({ status }) => status === "detected");
    const { least, most } = oracle.bounds(at);
    const shown = new Map<number, number>();
    for (const exposure of open?.risk.exposures ?? []) {
      const id = hiddenIdOf(exposure);
      shown.set(id, (shown.get(id) ?? 0) + exposure.units);
    }

    const [fewest, utmost] = [total(least), total(most)];
    this.#counts.checks += 1;
    if (fewest > 0) this.#counts.late += 1;
    if (fewest !== utmost) this.#counts.inDoubt += 1;
    const expected = fewest === utmost ? fewest : `${fewest} to ${utmost}`;
    world.trace.push(
      `    = ${reference} has ${total(shown)} units in a case, and should have ${expected}`,
    );

    if (cases.length > 1) return `${reference} has ${cases.length} open cases.`;
    if (open && utmost === 0) return `${reference} has a case without a cause.`;
    for (const id of new Set([...least.keys(), ...shown.keys()])) {
      const [units, atLeast, atMost] = [shown, least, most].map((it) => it.get(id) ?? 0) as [
        number,
        number,
        number,
      ];
      const line = `line ${id} of ${reference} has`;
      if (units < atLeast) return `${line} ${atLeast - units} late units in no case.`;
      if (units > atMost) return `${line} ${units - atMost} units in a case without a cause.`;
    }
    return null;
  }
}

function total(units: Map<number, number>): number {
  return [...units.values()].reduce((sum, each) => sum + each, 0);
}

function headingOf(step: Step): string {
  const source = "source" in step ? ` (${step.source})` : "";
  const of = "of" in step ? ` of step ${step.of}` : "";
  return `Step ${step.number}, ${dateOf(step.at)}: ${step.kind}${of}${source}`;
}

function describeMessage({ box, at, says, eta }: Message): string {
  const date = says.endsWith("ETA") ? ` ${dateOf(eta ?? 0)}` : "";
  return `${box}, said on ${dateOf(at)}: ${says}${date}`;
}
