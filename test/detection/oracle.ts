// What the desk should make of all that it was told, on the world's own identities. It imports
// nothing of the product. Dates are days from the start, and `at` is a moment, in days.
import { isDeepStrictEqual } from "node:util";
import { Field, type Telling, type Word } from "./field.ts";

/** An ETA that was taken back keeps no promise, and one that was never given misses none. */
export const unknownEta = Infinity;
const noEta = -Infinity;

export interface Message {
  box: string;
  /** When the carrier said it, which may be long before it reached the desk. */
  at: number;
  says: "door ETA" | "port ETA" | "held" | "released" | "turned back" | "delivered";
  eta?: number;
  /** The imports that brought it. With none left, it no longer counts. */
  files: number[];
}

/** So many units had come by this day. Null takes a delivery back. */
export type Arrival = { units: number; on: number } | null;

export interface Flight {
  lands: number;
  /** By line: the units on board, and how the line stood when they were booked. */
  carries: Map<number, { units: number; promise: number; awaited: number }>;
}

export interface LineState {
  promise: number;
  awaited: number;
  atRisk: number;
}

/** How a shipment stands, on one reading of the evidence. */
export interface Reading {
  eta: number;
  /** When each hold that stands began. */
  holds: Map<string, number>;
  lines: Map<number, LineState>;
}

class LineNotes {
  readonly listings = new Map<string, Field<boolean>>();
  readonly units = new Field<number>();
  readonly promise = new Field<number>();
  readonly arrival = new Field<Arrival>();

  listing(feed: string): Field<boolean> {
    const listing = this.listings.get(feed) ?? new Field<boolean>();
    this.listings.set(feed, listing);
    return listing;
  }
}

export class Oracle {
  readonly lines = new Map<number, LineNotes>();
  readonly eta = new Field<number>();
  readonly box = new Field<string>();
  readonly onwardDays = new Field<number>();
  readonly cancelled = new Field<boolean>();
  /** A feed listed it again after leaving it out, so how a person ended it no longer holds. */
  readonly returns = new Field<true>();
  readonly messages: Message[] = [];
  /** When a person last took every delivery back. */
  reinstatedAt = -Infinity;
  heldByHandSince: number | null = null;
  flight: Flight | null = null;
  /** The container's last load. While that is still awaited, a delivery may be of either. */
  earlierLoad: Oracle | null = null;
  #accepted: (Reading & { at: number; until: number }) | null = null;
  readonly #laneDays: number;

  constructor(laneDays: number) {
    this.#laneDays = laneDays;
  }

  line(id: number): LineNotes {
    const line = this.lines.get(id) ?? new LineNotes();
    this.lines.set(id, line);
    return line;
  }

  /** The fewest and the most units of each line that may be in a case that needs a decision. */
  bounds(now: number) {
    const [mild, grim] = [this.reading(now, false), this.reading(now, true)];
    const undecided = (reading: Reading, isGrim: boolean) => {
      const lines = this.#isAccepted(reading, now, isGrim) ? [] : [...reading.lines];
      return new Map(lines.map(([id, { atRisk }]) => [id, atRisk]));
    };
    return { least: undecided(mild, false), most: undecided(grim, true) };
  }

  isClear(now: number): boolean {
    return isDeepStrictEqual(this.reading(now, false), this.reading(now, true));
  }

  /** The mild reading believes nothing that is in doubt. The grim one believes the worst of it. */
  reading(now: number, isGrim: boolean): Reading {
    const etas = this.#etas(isGrim);
    const eta = isGrim ? Math.max(...etas) : Math.min(...etas);
    const replayed = this.#replayedBoxes(isGrim);
    const mayBeEarlierLoad = isGrim && (this.earlierLoad?.reading(now, true).lines.size ?? 0) > 0;
    const isBoxInDoubt = mayBeEarlierLoad || replayed.length > 0;
    const ending = this.#heard("delivered", "turned back");
    const isBelieved = !isBoxInDoubt && ending.every(({ says }) => says === "delivered");
    const delivery = isBelieved ? ending.at(-1) : undefined;
    const holds = this.#holds(delivery);
    for (const { says, at } of replayed) {
      if (says === "held" || says === "turned back") holds.set(`${says}, in another box`, at);
    }
    const lines = new Map<number, LineState>();
    const cancellation = this.cancelled.words.at(-1);
    if (cancellation?.value && cancellation.at > this.#returnedAt(isGrim)) {
      return { eta, holds, lines };
    }

    const returns = [...new Set([this.#returnedAt(false), this.#returnedAt(true)])];
    for (const [id, line] of this.lines) {
      const listed = [...line.listings.values()].flatMap((listing) => listing.values(isGrim));
      if (!listed.includes(true)) continue;
      const promise = (isGrim ? Math.min : Math.max)(...line.promise.values(isGrim));
      const units = (isGrim ? Math.max : Math.min)(...line.units.values(isGrim));
      const come = line.arrival
        .versions(isGrim)
        .flatMap((told) => returns.map((at) => this.#unitsCome(line, told, at, delivery, isGrim)));
      const awaited = units - (isGrim ? Math.min : Math.max)(...come);
      if (awaited <= 0) continue;

      const isLate = holds.size > 0 || eta > promise || Math.floor(now) > promise;
      lines.set(id, {
        promise,
        awaited,
        atRisk: this.#uncovered(id, promise, awaited, isLate, now),
      });
    }
    return { eta, holds, lines };
  }

  #uncovered(id: number, promise: number, awaited: number, isLate: boolean, now: number): number {
    const flown = this.flight?.carries.get(id);
    if (!this.flight || !flown) return isLate ? awaited : 0;

    // A flight that was bought knowing that it is late counts, until the promise comes forward.
    const isInTime = this.flight.lands <= promise || promise >= flown.promise;
    const isOverdue = Math.floor(now) > Math.max(promise, this.flight.lands);
    if (!isInTime || isOverdue) return isLate ? awaited : Math.min(awaited, flown.units);
    const stillFlying = Math.max(0, flown.units - Math.max(0, flown.awaited - awaited));
    return isLate ? awaited - stillFlying : 0;
  }

  /** The carrier's messages about the box that the desk has for it, in the order they were said. */
  #heard(...kinds: Message["says"][]): Message[] {
    const [box] = this.box.values(false);
    return this.messages
      .filter((it) => it.box === box && it.files.length > 0 && kinds.includes(it.says))
      .sort((a, b) => a.at - b.at);
  }

  /** The messages about boxes that only a replayed file gives, which the grim reading believes. */
  #replayedBoxes(isGrim: boolean): Message[] {
    const [firm] = this.box.values(false);
    const boxes = this.box.values(isGrim).filter((box) => box !== firm);
    return this.messages.filter(({ box, files }) => boxes.includes(box) && files.length > 0);
  }

  #holds(delivery: Message | undefined): Map<string, number> {
    const holds = new Map<string, number>();
    for (const { says, at } of delivery ? [] : this.#heard("held", "released", "turned back")) {
      if (says === "released") holds.delete("held");
      else holds.set(says, holds.get(says) ?? at);
    }
    if (this.heldByHandSince !== null) holds.set("by hand", this.heldByHandSince);
    return holds;
  }

  /** What the carrier has said of the ETA, as door ETAs. */
  carrierEtas(): (Word<number> & { isAtPort: boolean })[] {
    const [onward = this.#laneDays] = this.onwardDays.values(false);
    const words: ReturnType<Oracle["carrierEtas"]> = [];
    for (const { says, at, eta = 0 } of this.#heard("door ETA", "port ETA")) {
      const isAtPort = says === "port ETA";
      const value = isAtPort ? eta + onward : eta;
      if (words.at(-1)?.value !== value) words.push({ by: "carrier", value, at, isAtPort });
    }
    return words;
  }

  #etas(isGrim: boolean): number[] {
    const fromCarrier = this.carrierEtas();
    const lastFromCarrier = fromCarrier.at(-1);
    const [onward = this.#laneDays] = this.onwardDays.values(false);
    const ofReplayedBoxes = this.#replayedBoxes(isGrim)
      .filter(({ says }) => says === "door ETA" || says === "port ETA")
      .map(({ says, eta = 0 }) => (says === "port ETA" ? eta + onward : eta));
    const told = this.eta.versions(isGrim).flatMap((version) => {
      let standing: (Word<number> & { isAtPort?: boolean })[] = [];
      let wasTakenBack = false;
      for (const word of [...version, ...fromCarrier].sort((a, b) => a.at - b.at)) {
        if (word.value !== unknownEta) standing.push(word);
        else standing = standing.slice(standing.findLastIndex(({ by }) => by === word.by) + 1);
        wasTakenBack ||= word.value === unknownEta;
      }

      const [newest, atDoor] = [standing.at(-1), standing.findLast((it) => !it.isAtPort)];
      if (!newest) return wasTakenBack ? unknownEta : noEta;

      // Nobody knows how old a feed's first ETA is, so a person's or the carrier's may be the newer.
      const isFirstEver = (word: Word<number>) =>
        word.file !== undefined &&
        version.find((it) => it.by === word.by && it.value !== unknownEta) === word;
      const dated = standing.findLast((it) => !it.isAtPort && !isFirstEver(it));
      const byPerson = dated?.by === "person" ? dated.value : noEta;
      const eta = Math.max(newest.value, atDoor?.value ?? noEta, byPerson);
      const isFirst =
        atDoor?.file !== undefined && standing.find((it) => it.by === atDoor.by) === atDoor;
      return isGrim && isFirst && lastFromCarrier ? [eta, lastFromCarrier.value] : eta;
    });
    return [...told, ...ofReplayedBoxes];
  }

  #returnedAt(isGrim: boolean): number {
    return this.returns.words.findLast(({ doubt }) => isGrim || !doubt)?.at ?? -Infinity;
  }

  #unitsCome(
    line: LineNotes,
    told: Word<Arrival>[],
    returnedAt: number,
    delivery: Message | undefined,
    isGrim: boolean,
  ): number {
    const words: Word<Arrival>[] = [
      { by: "person", value: null, at: this.reinstatedAt },
      ...told.filter(({ by, value, at }) => !(by === "person" && value && at < returnedAt)),
      ...(delivery ? this.#carrierDelivery(line, delivery, isGrim) : []),
    ].sort((a, b) => a.at - b.at);

    // A person's word sets aside what came before. Anyone else takes back only their own.
    const bySource = new Map<string, NonNullable<Arrival>>();
    for (const { by, value } of words) {
      if (by === "person") bySource.clear();
      bySource.delete(by);
      if (value) bySource.set(by, value);
    }
    const [last, before] = [...bySource].reverse();
    if (!last) return 0;

    // "Delivered" on the day of a part delivery may mean only that part.
    const mayBePart = last[0] === "carrier" && before && before[1].on >= last[1].on;
    if (!mayBePart) return last[1].units;
    return (isGrim ? Math.min : Math.max)(last[1].units, before[1].units);
  }

  /** It brought what was on order by then, and no back order. */
  #carrierDelivery(line: LineNotes, delivery: Message, isGrim: boolean): Word<Arrival>[] {
    const firstWords = [...this.lines.values()].flatMap(({ units }) => units.words[0]?.at ?? []);
    const then = Math.max(delivery.at, Math.min(...firstWords));
    const ordered = line.units.values(true, then);
    if (ordered.length === 0) return [];
    const value = {
      units: (isGrim ? Math.min : Math.max)(...ordered),
      on: Math.floor(delivery.at),
    };
    return [{ by: "carrier", value, at: delivery.at }];
  }

  /** It lasts until the first day on which some of the goods should have come, or else a week. */
  accept(now: number): void {
    const seen = this.reading(now, false);
    const eta = Number.isFinite(seen.eta) ? seen.eta : noEta;
    const ahead = [...seen.lines.values()]
      .filter(({ atRisk }) => atRisk > 0)
      .map(({ promise }) => Math.max(promise, eta) + 1)
      .filter((due) => due > now);
    this.#accepted = { ...seen, at: now, until: ahead.length > 0 ? Math.min(...ahead) : now + 7 };
  }

  #isAccepted({ eta, holds, lines }: Reading, now: number, isGrim: boolean): boolean {
    const seen = this.#accepted;
    if (!seen || now >= seen.until || eta > seen.eta) return false;

    // A date where there was none is news, and the loss of a date may be.
    const etas = this.#etas(true);
    const isDated = isGrim ? etas.some(Number.isFinite) : etas.every(Number.isFinite);
    if (seen.eta === unknownEta && isDated) return false;
    if (isGrim && seen.eta !== noEta && etas.includes(noEta)) return false;

    if ([...holds].some(([kind, since]) => !seen.holds.has(kind) || since > seen.at)) return false;
    return [...lines].every(([id, { atRisk, promise }]) => {
      const was = seen.lines.get(id);
      return atRisk === 0 || (was && atRisk <= was.atRisk && promise >= was.promise);
    });
  }

  /** `relisting` is the feed's next file that has the shipment. */
  undo(file: number, relisting: Telling | undefined): void {
    for (const message of this.messages) message.files = message.files.filter((it) => it !== file);
    for (const word of this.returns.words)
      if (word.file === file && relisting) word.file = relisting.file;
    this.returns.words = this.returns.words.filter((word) => word.file !== file);
    for (const field of [this.eta, this.box, this.onwardDays]) field.undo(file);

    for (const [id, { listings, units, promise, arrival }] of this.lines) {
      for (const field of [...listings.values(), units, promise, arrival]) field.undo(file);
      const wasListed = [...listings.values()].some(({ words }) => words.some((it) => it.value));
      if (wasListed) continue;
      this.lines.delete(id);
      this.#accepted?.lines.delete(id);
    }
  }
}
