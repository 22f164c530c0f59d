import type { Identifier } from "../case/shipment.ts";

/** Carriers print these identifiers with spaces and dashes that mean nothing. */
const carrierIssued: Identifier["type"][] = [
  "booking",
  "bill_of_lading",
  "container",
  "tracking_number",
  "carrier_reference",
];

/** Some systems leave off a container's check digit, or the carrier's code before a B/L. */
const shortForms: Partial<Record<Identifier["type"], RegExp>> = {
  container: /^([A-Z]{4}\d{6})\d$/,
  bill_of_lading: /^[A-Z]{4}(\w{7,})$/,
};

/** Short enough for an index, and longer than anything that a carrier issues. */
const keyLengthMax = 200;

/** Every way to spell an identifier, the full one first. Shipments are looked up by these. */
export function spellingsOf({ type, value }: Identifier): string[] {
  const plain = value.toUpperCase().replace(/\s/g, "").slice(0, keyLengthMax).toWellFormed();
  if (!carrierIssued.includes(type)) return [plain];

  const full = plain.replace(/[-./_]/g, "") || plain;
  const short = shortForms[type]?.exec(full)?.[1] ?? full;
  return [...new Set([full, plain, short])];
}

export function keysOf(identifiers: Identifier[]): string[] {
  const keys = new Set<string>();
  for (const identifier of identifiers) {
    for (const spelling of spellingsOf(identifier)) keys.add(spelling);
  }
  return [...keys].sort();
}

/** Two short forms are not compared: containers that differ in a check digit are two containers. */
export function isSameIdentifier(a: Identifier, b: Identifier): boolean {
  if (a.type === b.type && a.value === b.value) return true;
  const [ofA, ofB] = [spellingsOf(a), spellingsOf(b)];
  const shared = ofA.find((spelling, at) =>
    at === 0 ? ofB.includes(spelling) : spelling === ofB[0],
  );
  return shared !== undefined && (a.type === b.type || !couldBeChance(shared));
}

/** Partners disagree on what to call a number, but order 1001 is not shipment 1001. */
function couldBeChance(spelling: string): boolean {
  return /^(\d{1,7}|.{1,2})$/.test(spelling);
}
