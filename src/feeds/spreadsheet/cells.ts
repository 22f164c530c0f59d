import { shipmentLimits } from "../../domain/case/shipment.ts";
import { amountLimit, formatMoney, type Money, roundedMoney } from "../../domain/money.ts";
import { isStorable } from "../../domain/text.ts";
import { isTimeZone } from "../../domain/time.ts";
import { readDecimal, splitFigure, splitSign } from "./numbers.ts";
import type { DecimalMark } from "./options.ts";
import { type Cell, textOf, Unreadable } from "./workbook.ts";

export function readText(cell: Cell, lengthMax = shipmentLimits.textLengthMax) {
  const text = textOf(cell);
  if (text.length > lengthMax) return new Unreadable(`is longer than ${lengthMax} characters`);
  if (!isStorable(text)) return new Unreadable("holds a NUL or a broken character. Remove it");
  return text;
}

/** Excel shortens a long number to 1.23E+11 or 15 digits, and makes a date of 3-10. */
export function wasMangled(cell: Cell): boolean {
  if (typeof cell === "string") return /^\d([.,]\d+)?E\+\d+$/i.test(cell);
  return cell instanceof Date || cell >= 1e15;
}

export const mangledAdvice =
  "was turned into a number or date by a spreadsheet, and the original is lost. " +
  "Format the column as text and enter it again";

export function readReference(cell: Cell): string | Unreadable {
  if (wasMangled(cell)) return new Unreadable(mangledAdvice);
  return readText(cell, shipmentLimits.referenceLengthMax);
}

/** A reference as its cell holds it, with an apostrophe or without its number format. */
export function rawSpellingsOf(reference: string, numbersShownAs?: Map<string, number>): string[] {
  const number = numbersShownAs?.get(reference);
  return [`'${reference}`, `'${reference}'`, ...(number === undefined ? [] : [textOf(number)])];
}

/** Asking the runtime about a zone is slow, and a sheet names the same few on every row. */
const knownZones = new Set<string>();

export function readTimeZone(cell: Cell): string | Unreadable {
  const name = textOf(cell);
  if (!knownZones.has(name) && !isTimeZone(name)) {
    return new Unreadable("is not a time zone. Write it like Europe/Paris");
  }
  knownZones.add(name);
  return name;
}

export function readYesOrNo(cell: Cell): boolean | Unreadable {
  const word = textOf(cell);
  if (/^(y|yes|true|1|x|✓|final|confirmed|ja|oui|s[ií])$/i.test(word)) return true;
  if (/^(n|no|false|0|not (final|confirmed)|unconfirmed|pending|nein|non)$/i.test(word))
    return false;
  return new Unreadable("is neither yes nor no");
}

export function readCount(cell: Cell, mark: DecimalMark | null, least: number) {
  const isCounted = /^(|pcs?|pieces?|units?|ea|each)$/i.test(splitFigure(cell).label);
  const count = Number((isCounted && readDecimal(cell, mark)) || Number.NaN);
  if (Number.isInteger(count) && count >= least && count <= shipmentLimits.unitsMax) return count;
  const most = shipmentLimits.unitsMax.toLocaleString("en");
  return new Unreadable(`is not a whole number from ${least} to ${most}`);
}

export function readMoney(
  cell: Cell,
  mark: DecimalMark | null,
  stated: string[] | null,
  fallback: string,
): Money | Unreadable {
  const decimal = readDecimal(cell, mark);
  if (decimal === null) {
    return new Unreadable(
      `is not an amount${splitSign(cell).isNegative ? " of zero or more" : ""}`,
    );
  }

  const currency = stated?.length === 1 ? stated[0] : fallback;
  if (!currency || stated?.includes(currency) === false) {
    return new Unreadable(
      "is not an amount in one known currency. Give its cell, header and currency column " +
        "the same code, such as USD, and nothing else",
    );
  }
  return (
    roundedMoney(decimal, currency) ??
    new Unreadable(`is too large an amount. The limit is ${formatMoney(amountLimit(currency))}`)
  );
}
