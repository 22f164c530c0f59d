// One seed's goods as they really are, and what the ERP, the forwarder and the carrier say of them.
import { Dice } from "../simulation/dice.ts";
import type { Telling } from "./field.ts";
import { type Arrival, type Message, Oracle, unknownEta } from "./oracle.ts";
import { dateOf, type Feed, minute, type Step } from "./schedule.ts";

/** The days from Felixstowe to Leeds, as the workspace has them. */
export const laneDays = 4;

export interface Row {
  /** The line's hidden identity. */
  id: number;
  units: number;
  promise: number;
  arrival: Arrival;
  /** The export writes 1970-01-01 where it has no delivery date. */
  hasEpochDate?: boolean;
}

/** What one file says of one shipment. An ETA that is left out is a blank cell. */
export interface Entry {
  rows: Row[];
  eta?: number;
  originalEta?: number;
  box?: string;
  onwardDays?: number;
}

export interface Shipment {
  reference: string;
  oracle: Oracle;
  /** Each sheet that stands, with what it said of this shipment, or null if it left it out. */
  sheets: (Telling & { entry: Entry | null })[];
}

export class World {
  readonly seed: number;
  readonly dice: Dice;
  readonly trace: string[] = [];
  readonly reached = new Set<string>();
  /** What tells its lines apart in a sheet. */
  readonly naming: "numbers" | "items" | "nothing";
  readonly shipment: Shipment;
  /** The load that the same container carried a month before. */
  readonly earlier: Shipment | null;
  /** The lines of which anybody has reported a delivery. Their terms change no more. */
  readonly settled = new Set<number>();
  isCancelled = false;
  bookedAt: number | null = null;

  readonly #box: string;
  readonly #quotesPort: boolean;
  #eta: number;
  #orders: (Row & { isListed: boolean })[] = [];
  #journey: "moving" | "held" | "turned back" | "over" = "moving";
  #heldSince = 0;
  readonly #erp: Omit<Entry, "rows">;
  #forwarder: Entry | null = null;
  readonly #earlierRow: Row;
  #isEarlierListed = false;

  constructor(seed: number) {
    const dice = new Dice(seed);
    this.seed = seed;
    this.dice = dice;
    this.naming = dice.pick(["numbers", "numbers", "items", "nothing"] as const);
    this.#box = boxOf("TRUU", seed);
    this.#quotesPort = dice.chance(0.4);
    this.#eta = dice.between(6, 24);
    for (let count = dice.between(1, 3); count > 0; count -= 1) this.#addOrder(8);

    const shipmentCalled = (reference: string) => ({
      reference,
      oracle: new Oracle(laneDays),
      sheets: [],
    });
    this.shipment = shipmentCalled(`S-${seed}`);
    this.earlier = dice.chance(0.12) ? shipmentCalled(`E-${seed}`) : null;
    this.shipment.oracle.earlierLoad = this.earlier?.oracle ?? null;
    this.#earlierRow = { id: 1, units: 50, promise: dice.between(-26, -20), arrival: null };
    this.#erp = {
      eta: dice.chance(0.85) ? this.#eta : undefined,
      box: !this.earlier && dice.chance(0.25) ? boxOf("TYPU", seed) : this.#box,
      onwardDays: dice.chance(0.3) ? dice.between(1, 8) : undefined,
    };
  }

  get shipments(): Shipment[] {
    return this.earlier ? [this.shipment, this.earlier] : [this.shipment];
  }

  happens(what: string, detail = ""): void {
    this.reached.add(what);
    this.trace.push(`    ${what}${detail && `: ${detail}`}`);
  }

  /** The real ETA, which may have moved since anybody last looked. */
  lookUpEta(today: number): number {
    const moved = this.#eta + this.dice.pick([0, 0, -9, -4, -1, 1, 3, 7, 12]);
    this.#eta = Math.max(today, moved);
    return this.#eta;
  }

  /** Lines with no name keep apart by their promises as well as their quantities. */
  promiseFor(id: number, day: number): number {
    return this.naming === "nothing" ? day - (day % 5) + (id % 5) : day;
  }

  #addOrder(from: number): void {
    const id = this.#orders.length + 1;
    const isAlike = this.naming !== "nothing" && this.dice.chance(0.5);
    const promise = this.promiseFor(id, from + (isAlike ? 10 : this.dice.between(0, 18)));
    this.#orders.push({
      id,
      units: isAlike ? 100 : 100 + 20 * id,
      promise,
      arrival: null,
      isListed: true,
    });
  }

  /** What the feed's next file says. A shipment that it leaves out has no entry. */
  entriesIn(feed: Feed, step: Step): Map<Shipment, Entry> {
    const entries = new Map<Shipment, Entry>();
    const today = Math.floor(step.at);
    const isFirst = step.number === 0;
    const mayBeLeftOut = isFirst
      ? !this.earlier && this.dice.chance(0.1)
      : this.dice.chance(this.isCancelled ? 0.5 : 0.1);
    if (mayBeLeftOut) this.happens("a shipment is left out");
    else
      entries.set(
        this.shipment,
        feed === "ERP" ? this.#erpEntry(today, isFirst) : this.#forwarderEntry(today),
      );

    for (const row of entries.get(this.shipment)?.rows ?? []) this.#keepSettledTerms(row);

    this.#isEarlierListed ||= feed === "ERP" && this.dice.chance(0.5);
    if (feed === "ERP" && this.earlier && this.#isEarlierListed) {
      entries.set(this.earlier, { rows: [this.#earlierRow], box: this.#box });
    }
    return entries;
  }

  /** New terms on a delivered line read as a back order, so a change that was undone stays undone. */
  #keepSettledTerms(row: Row): void {
    const line = this.shipment.oracle.lines.get(row.id);
    if (!line || !this.settled.has(row.id)) return;
    for (const term of ["units", "promise"] as const) {
      const heard = line[term].words.filter(({ doubt }) => !doubt).map(({ value }) => value);
      if (!heard.includes(row[term])) row[term] = heard[0] ?? row[term];
    }
  }

  #listedRows(): Row[] {
    const rows = this.#orders
      .filter(({ isListed }) => isListed)
      .map(({ isListed: _, ...row }) => row);
    return this.dice.chance(0.3) ? rows.reverse() : rows;
  }

  #erpEntry(today: number, isFirst: boolean): Entry {
    const { dice } = this;
    if (isFirst) return { ...this.#erp, rows: this.#listedRows() };

    if (dice.chance(0.3)) this.#erp.eta = this.lookUpEta(today);
    else if (dice.chance(0.08)) this.#erp.eta = unknownEta;
    if (this.#erp.box !== this.#box && dice.chance(0.4)) {
      this.#erp.box = this.#box;
      this.happens("a container is corrected");
    }
    const listed = this.#orders.filter(({ isListed }) => isListed);
    const flown = listed.find(({ id }) => this.shipment.oracle.flight?.carries.has(id));
    if (flown && listed.length > 1 && dice.chance(0.3)) {
      flown.isListed = false;
      this.happens("a flown line drops out");
    } else if (dice.chance(0.7)) this.#changeAnOrder(today);
    return { ...this.#erp, rows: this.#listedRows() };
  }

  #changeAnOrder(today: number): void {
    const { dice } = this;
    const order = dice.pick(this.#orders);
    const isOpen = !this.settled.has(order.id);
    const change = dice.pick(["promise", "promise", "quantity", "drop", "add", "deliver", "1970"]);

    if (!order.isListed) {
      order.isListed = true;
      this.happens("a line returns");
    } else if (order.arrival && dice.chance(0.4)) {
      order.arrival = null;
      this.happens("a sheet takes a delivery back");
    } else if (change === "promise" && isOpen) {
      order.promise = this.promiseFor(
        order.id,
        Math.max(5, order.promise + dice.pick([-10, -5, -2, 5])),
      );
      this.happens("a promise changes");
    } else if (change === "quantity" && isOpen && this.naming === "numbers") {
      order.units = Math.max(60, order.units + dice.pick([-30, 50]));
      this.happens("a quantity changes");
    } else if (change === "drop" && this.#orders.filter(({ isListed }) => isListed).length > 1) {
      order.isListed = false;
      this.happens("a line drops out");
    } else if (change === "add" && this.#orders.length < 5) {
      this.#addOrder(today);
      this.happens("a back order is added");
    } else if (change === "deliver") {
      order.arrival = { units: dice.pick([40, order.units]), on: today };
      this.settled.add(order.id);
      this.happens(
        order.arrival.units < order.units ? "a part is delivered" : "a line is delivered",
      );
    } else if (change === "1970") {
      order.hasEpochDate = true;
      this.happens("a delivery date is 1970");
    }
  }

  /** Its lines are the ERP's, as of whenever it last asked for them. */
  #forwarderEntry(today: number): Entry {
    const { dice } = this;
    const last = this.#forwarder ?? {
      rows: this.#listedRows(),
      originalEta: this.lookUpEta(today),
    };
    const rows = dice.chance(0.6) ? this.#listedRows() : last.rows;
    const cell = dice.pick([
      "same",
      "same",
      "same",
      "revised",
      "revised",
      "revised",
      "blank",
      "TBC",
    ] as const);
    const eta = {
      same: last.eta,
      revised: this.lookUpEta(today),
      blank: undefined,
      TBC: unknownEta,
    }[cell];
    this.#forwarder = { ...last, rows, eta };
    if (eta === undefined) this.happens("a revised ETA is blank");
    return this.#forwarder;
  }

  /** The carrier's next messages, each with the shipment that the desk may take it to be about. */
  messagesIn({ at, number }: Step): [Shipment, Message][] {
    const { dice, shipment, earlier } = this;
    const today = Math.floor(at);
    const sent: [Shipment, Message][] = [];
    const send = (says: Message["says"], more: Partial<Message> = {}, about = shipment) =>
      sent.push([about, { box: this.#box, at, says, files: [number], ...more }]);
    const afternoonOf = (day: number) => day + (13 * 60 + number) * minute;
    const etaKind = this.#quotesPort ? "port ETA" : "door ETA";

    if (earlier?.oracle.messages.length === 0 && dice.chance(0.5)) {
      send("delivered", { at: afternoonOf(this.#earlierRow.promise) }, earlier);
      this.happens("a container's last load is delivered");
    }
    if (this.#erp.box !== this.#box && dice.chance(0.6)) {
      const box = boxOf("TYPU", this.seed);
      const isOver = shipment.oracle.messages.some(
        (it) => it.box === box && it.says === "delivered",
      );
      if (!isOver)
        send(dice.pick([etaKind, "held", "delivered"] as const), {
          box,
          eta: today + dice.between(0, 30),
        });
      this.happens("news comes of a mistyped container");
    }
    if (this.isCancelled || this.#journey === "over") return this.#noted(sent);

    const news = dice.pick(["ETA", "ETA", "ETA", "old", "old", "hold", "end", "none"]);
    if (this.#journey === "turned back") {
      send("delivered");
      this.#journey = "over";
      this.happens("goods reach their sender again");
    } else if (this.#journey === "held" && dice.chance(0.5)) {
      const isOld = dice.chance(0.3);
      send("released", isOld ? { at: afternoonOf(this.#heldSince - 1) } : {});
      if (!isOld) this.#journey = "moving";
      this.happens(isOld ? "an old release comes late" : "a hold is released");
    } else if (news === "ETA") {
      send(etaKind, { eta: this.lookUpEta(today) - (this.#quotesPort ? laneDays : 0) });
      this.happens(`the carrier gives a ${etaKind}`);
    } else if (news === "old") {
      const day = Math.max(earlier ? -3 : -19, today - dice.pick([1, 2, 5, 19]));
      send(etaKind, { at: afternoonOf(day), eta: dice.between(4, 34) });
      this.happens("an old ETA comes late");
    } else if (news === "hold" && this.#journey === "moving") {
      send("held");
      [this.#journey, this.#heldSince] = ["held", today];
      this.happens("customs hold the goods");
    } else if (news === "end" && this.#journey === "moving") {
      this.#journey = dice.chance(0.3) ? "turned back" : "over";
      send(this.#journey === "over" ? "delivered" : "turned back");
      if (this.#journey === "over") this.happens("the carrier delivers");
    }
    return this.#noted(sent);
  }

  #noted(sent: [Shipment, Message][]) {
    const isDelivered = sent.some(
      ([about, it]) => about === this.shipment && it.says === "delivered",
    );
    if (isDelivered) for (const { id } of this.#orders) this.settled.add(id);
    return sent;
  }
}

function boxOf(owner: string, seed: number): string {
  return `${owner}${String(seed % 1_000_000).padStart(6, "0")}0`;
}

/** Tells the oracle what a sheet said of a shipment, or that it left it out. */
export function noteSheet(
  { oracle, sheets }: Shipment,
  telling: Telling,
  entry: Entry | null,
): void {
  const own = sheets.filter(({ by }) => by === telling.by);
  const previous = own.at(-1);
  sheets.push({ ...telling, entry });
  if (!entry) return;

  if (previous?.entry === null && own.some((sheet) => sheet.entry)) {
    const hasEnded = (isGrim: boolean) => oracle.reading(telling.at, isGrim).lines.size === 0;
    const isSure = hasEnded(true) && !telling.doubt && !previous.doubt;
    const doubt = isSure ? undefined : "stale";
    if (hasEnded(false)) oracle.returns.words.push({ ...telling, doubt, value: true });
  }

  // The original ETA stands in for a blank one, until the feed has revised it.
  const said = oracle.eta.words.filter(({ by }) => by === telling.by);
  const hasSpoken = said.length > 0;
  const mayBeUnheard = said.every((it) => it.doubt === "stale" && it.value === entry.originalEta);
  const eta = entry.eta ?? (mayBeUnheard ? entry.originalEta : undefined);
  const takesNothingBack = eta === unknownEta && !hasSpoken && entry.originalEta === undefined;
  if (eta !== undefined && !takesNothingBack) oracle.eta.tell(telling, eta, oracle.carrierEtas());
  if (entry.box) oracle.box.tell(telling, entry.box);
  if (entry.onwardDays) oracle.onwardDays.tell(telling, entry.onwardDays);

  for (const { id, units, promise, arrival } of entry.rows) {
    const line = oracle.line(id);
    line.listing(telling.by).tell(telling, true);
    line.units.tell(telling, units);
    line.promise.tell(telling, promise);
    const hasOwn = line.arrival.words.some(({ by }) => by === telling.by);
    if (telling.by !== "ERP" || !(arrival || hasOwn)) continue;
    const word = { ...telling, value: arrival };
    const takenBack = { by: "person", at: oracle.reinstatedAt, value: null };
    const doubt = telling.doubt ?? line.arrival.doubtAfterUndo(word, [takenBack]);
    line.arrival.words.push({ ...word, doubt });
  }
  for (const [id, { listings }] of oracle.lines) {
    if (!entry.rows.some((row) => row.id === id)) listings.get(telling.by)?.tell(telling, false);
  }
}

/** With a feed's only ETA undone, the original that its later sheets went on giving stands in. */
export function noteOriginalAfterUndo({ oracle, sheets }: Shipment, { by, at }: Telling): void {
  if (oracle.eta.words.some((word) => word.by === by && word.doubt !== "stale")) return;
  const later = sheets.find((sheet) => sheet.by === by && sheet.at > at && sheet.entry);
  const value = later?.entry?.originalEta;
  if (!later || value === undefined || later.entry?.eta !== undefined) return;
  oracle.eta.words.push({ by, at, file: later.file, doubt: later.doubt && "unsure", value });
  oracle.eta.words.sort((a, b) => a.at - b.at);
}

export function describeEntry({ rows, eta, originalEta, box, onwardDays }: Entry): string {
  const lines = rows.map(({ id, units, promise, arrival }) => {
    const come = arrival ? `, ${arrival.units} delivered` : "";
    return `line ${id} (${units} by ${dateOf(promise)}${come})`;
  });
  const original = originalEta === undefined ? "" : `originally ${dateOf(originalEta)}`;
  const onward = onwardDays && `${onwardDays} days from the port`;
  return [`ETA ${etaCell(eta) || "blank"}`, original, box, onward, ...lines]
    .filter(Boolean)
    .join(", ");
}

export function etaCell(eta: number | undefined): string {
  if (eta === undefined) return "";
  return eta === unknownEta ? "TBC" : dateOf(eta);
}
