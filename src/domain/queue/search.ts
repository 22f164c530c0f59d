import type { Shipment } from "../case/shipment.ts";

const wordLengthMax = 40;
const wordsPerCaseMax = 2000;

/** Runs of letters and digits, in lower case and without accents. Both sides of a search use it. */
export function wordsIn(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...new Set(words.map((word) => [...word].slice(0, wordLengthMax).join("")))];
}

export function wordsToFind(caseId: string, shipment: Shipment): string[] {
  const codes = [caseId, shipment.reference, ...shipment.identifiers.map(({ value }) => value)];
  const names = [
    ...[shipment.origin, shipment.destination, shipment.carrier, shipment.mode],
    ...[shipment.vessel, shipment.voyage],
    ...shipment.lines.flatMap(({ customer, item }) => [customer, item]),
  ];
  return wordsIn([...codes.flatMap(spellingsOf), ...names].join(" ")).slice(0, wordsPerCaseMax);
}

/** People write MSKU1234567 as "MSKU 123456-7", or search by its digits alone. */
function spellingsOf(code: string): string[] {
  const unbroken = code.replace(/[^\p{L}\p{N}]/gu, "");
  return [code, unbroken, ...(unbroken.match(/\p{L}+|\p{N}+/gu) ?? [])];
}
