// What a shipment is found by. Both sides of a search are folded alike, so that letter case,
// accents, spaces and punctuation make no difference.
import type { Booking } from "../booking/booking.ts";
import { identifierTypes } from "../case/shipment.ts";
import type { ShipmentRecord } from "../case/shipment-record.ts";

export const findableKinds = [
  "reference",
  "case",
  ...identifierTypes,
  "recovery_booking",
  "forwarder",
  "customer",
  "item",
  "vessel",
  "carrier",
  "supplier",
  "origin",
  "destination",
  "mode",
] as const;

export interface Findable {
  kind: (typeof findableKinds)[number];
  value: string;
}

/** With a `caseId`, the shipment's other cases and their bookings are left out. */
export function findablesOf(record: ShipmentRecord, caseId?: string): Findable[] {
  const { shipment } = record;
  const { lines, vessel, voyage } = shipment;
  const caseIds = caseId ? [caseId] : record.cases.map(({ id }) => id);
  const bookings = record.bookings.filter((booking) => caseIds.includes(booking.caseId));
  const quotes = record.options.filter((option) => caseIds.includes(option.caseId));
  const as = (kind: Findable["kind"], values: (string | null | undefined)[]) =>
    [...new Set(values)].flatMap((value) => (value ? [{ kind, value }] : []));

  return [
    ...as("reference", [shipment.reference]),
    ...as("case", caseIds),
    ...shipment.identifiers.map(({ type, value }) => ({ kind: type, value })),
    ...as(
      "purchase_order",
      lines.map((line) => line.purchaseOrder),
    ),
    ...as("container", shipment.containers?.map(({ number }) => number).filter(fold) ?? []),
    ...as("recovery_booking", bookings.flatMap(referencesOf)),
    ...as(
      "forwarder",
      [...quotes, ...bookings.map(({ action }) => action)].map(({ provider }) => provider),
    ),
    ...as(
      "customer",
      lines.map((line) => line.customer),
    ),
    ...as(
      "item",
      lines.map((line) => line.item),
    ),
    ...as("vessel", [[vessel, voyage].join(" ").trim()]),
    ...as("carrier", [shipment.carrier]),
    ...as("supplier", [shipment.supplier]),
    ...as("origin", [shipment.origin]),
    ...as("destination", [shipment.destination]),
    ...as("mode", [shipment.mode]),
  ];
}

/** Our own wire reference is left out: its 32 random digits would answer to any short number. */
function referencesOf({ id, receipt, carrierRecords }: Booking) {
  const theirs = carrierRecords.map(({ bookingReference }) => bookingReference);
  return [receipt?.bookingReference, receipt?.trackingNumber, ...theirs, id];
}

/** Unicode does not count these as a letter with an accent, but people type them without. */
const plainLetters: Record<string, string> = {
  æ: "ae",
  đ: "d",
  ł: "l",
  ø: "o",
  œ: "oe",
  ß: "ss",
  ς: "σ",
};

/** Letters and digits in lower case. "%" stays too, since "100%" is not a part of "1000". */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}%]/gu, "")
    .toUpperCase()
    .toLowerCase()
    .replace(/[æđłøœßς]/g, (letter) => plainLetters[letter] ?? letter);
}

function symbolsIn(text: string): string[] {
  return text.match(/[\p{P}\p{S}]/gu) ?? [];
}

/** The folded values and the symbols in them, each with a space on both sides. */
export function termsOf(findables: Findable[]): string {
  const values = findables.map(({ value }) => value);
  const terms = new Set([...values.map(fold), ...symbolsIn(values.join(""))]);
  terms.delete("");
  return ` ${[...terms].join(" ")} `;
}

/** People put these before a number, whether or not their sheet does. */
const label = /^(po|bl|bol|awb|ref|order|container|booking|case|shipment)$/;
const gluedLabel = /^(po|b\/?l)\W*(?=\d{4})/i;

/**
 * The ways to read a search, the strictest first. Each lists the parts that a shipment's terms must
 * all contain. "MSKU 123456 7" is first one part of one value. Plain words are each a part from the
 * start, so that a customer called Acme Pumps does not hide the pumps that are on their way to Acme.
 */
export function readingsOf(search: string): string[][] {
  const phrase = fold(search);
  if (!phrase) {
    const symbols = [...new Set(symbolsIn(search))];
    return symbols.length > 0 ? [symbols] : [];
  }
  const words = search
    .replace(gluedLabel, "")
    .split(/[\s,;]+/)
    .map(fold);
  const distinct = [...new Set(words.filter(Boolean))];
  const isPlainWords = !/\d/.test(phrase) && distinct.every((word) => word.length >= 3);
  const strict = isPlainWords ? distinct : [phrase];
  const looser = distinct.filter((word) => !label.test(word));
  return looser.length === 0 || looser.join() === strict.join() ? [strict] : [strict, looser];
}

/** The part that only a whole value contains. */
export function wholeValue(search: string): string {
  return ` ${fold(search)} `;
}

const matchesMax = 3;

/** The values that these parts were found in, whole values first. */
export function matchesIn(findables: Findable[], parts: string[]): Findable[] {
  const folded = findables.map((findable) => ({ findable, terms: termsOf([findable]) }));
  const holding = (part: string) => folded.filter(({ terms }) => terms.includes(part));
  const byPart = parts.map((part) => [...holding(` ${part} `), ...holding(part)]);
  // Each part is accounted for before any is shown a second time.
  const inOrder = [...byPart.flatMap((found) => found.slice(0, 1)), ...byPart.flat()];
  const distinct = new Map<string, Findable>();
  for (const { terms, findable } of inOrder) {
    if (!distinct.has(terms)) distinct.set(terms, findable);
  }
  return [...distinct.values()].slice(0, matchesMax);
}
