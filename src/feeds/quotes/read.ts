import { type Identifier, shipmentLimits } from "../../domain/case/shipment.ts";
import type { Quote } from "../../domain/decision/option.ts";
import { type Rate, unitWeightKgMin } from "../../domain/decision/split.ts";
import { sum } from "../../domain/lists.ts";
import { digitsOf, type Money } from "../../domain/money.ts";
import type { StatedTime } from "../../domain/time.ts";
import { readReference, readText, readYesOrNo } from "../spreadsheet/cells.ts";
import { identifierFieldNames, identifiersIn, referencesOf } from "../spreadsheet/identifiers.ts";
import type { ReadingContext, ReadingOptions } from "../spreadsheet/options.ts";
import type { RejectedRow, SheetItems } from "../spreadsheet/outline.ts";
import { readSheet } from "../spreadsheet/read-sheet.ts";
import type { RowCells } from "../spreadsheet/row-cells.ts";
import { Unreadable } from "../spreadsheet/workbook.ts";
import { type QuoteField, quoteSheet } from "./sheet.ts";

type Particulars =
  | "connector"
  | "provider"
  | "mode"
  | "quoteId"
  | "quoteVersion"
  | "expiresAt"
  | "confidence"
  | "surchargesFinal"
  | "capacityConfirmed";

export type SheetQuote = Pick<Quote, Particulars> &
  Price & { eta: StatedTime; carrierText?: string };

export interface QuoteRow {
  row: number;
  /** The first of `references`, which may be the id of a case. */
  reference: string;
  references: Identifier[];
  quote: SheetQuote;
}

export async function readQuotes(
  bytes: Buffer,
  options: ReadingOptions = {},
  context: ReadingContext = {},
): Promise<SheetItems<QuoteRow>> {
  const { readings, ...outline } = await readSheet(bytes, {
    kind: quoteSheet,
    readRow,
    options,
    context,
  });
  const items: QuoteRow[] = [];
  const rejected: RejectedRow[] = [];
  for (const { row, value, problems } of readings) {
    if (value && problems.length === 0) items.push({ row, ...value });
    else rejected.push({ row, reason: problems.join(" ") });
  }
  return { ...outline, items, rejected };
}

const nameLengthMax = 200;

function readRow(cells: RowCells<QuoteField>): Omit<QuoteRow, "row"> | null {
  const name = (field: QuoteField) => cells.read(field, (cell) => readText(cell, nameLengthMax));
  const isStandIn = identifierFieldNames.some(
    (it) => cells.headerOf(it) === cells.headerOf("reference"),
  );
  const own = isStandIn ? undefined : cells.read("reference", readReference);
  const references = referencesOf(own, identifiersIn(cells));
  const reference = references[0]?.value ?? lacking(cells, "It names no shipment or case.");
  const mode = name("mode");
  const eta = cells.date("eta");
  const price = priceIn(cells);
  const particulars = {
    // A quote that came in a sheet is booked by a person, unless its row says otherwise.
    connector: name("connector") ?? "manual",
    provider: name("provider"),
    quoteId: cells.read("quoteId", readReference),
    quoteVersion: cells.count("quoteVersion", 1),
    expiresAt: cells.date("expiresAt"),
    confidence: cells.number("confidence", readConfidence),
    surchargesFinal: cells.read("surchargesFinal", readYesOrNo),
    capacityConfirmed: cells.read("capacityConfirmed", readYesOrNo),
    carrierText: cells.text("carrierText"),
  };
  if (!reference || !mode || !eta || !price) return null;
  return { reference, references, quote: { mode, eta, ...price, ...particulars } };
}

/** 0.9, 90% and 90 are the same. A bare 4 is more likely stars than a percentage. */
function readConfidence(decimal: string | null, label: string): number | Unreadable {
  const figure = Number(decimal ?? Number.NaN);
  const isPercentage = label === "%" || figure > 10;
  const confidence = isPercentage ? Number(`${decimal}e-2`) : figure;
  if (confidence <= 1 && (label === "" || label === "%")) return confidence;
  return new Unreadable("is not a confidence. Write it like 0.9 or 90%");
}

type Cells = RowCells<QuoteField>;

export type Price = { cost: Money; unitsProtected: number } | { rate: Rate };

/**
 * Reads a total for so many units, or else a rate. Where it has neither, the row gets a problem.
 */
function priceIn(cells: Cells): Price | undefined {
  const cost = cells.money("cost");
  const unitsProtected = cells.count("unitsProtected", 1);
  // Where a row works its rate out to a total, the total is what was quoted.
  if (cost && unitsProtected) return withFees(cost, unitsProtected, cells);
  if (cost) return lacking(cells, "It has a total price, but not the units that it is for.");

  const rate = rateIn(cells);
  if (rate && unitsProtected) {
    cells.note("units", "a rate is priced for the units at risk, whatever units its row gives");
  }
  return rate && { rate };
}

const includesFees =
  /^(?!.*(sub.?total|\bex[ck]l|before|without|zzgl)).*(total|all.?in|in[ck]l|gesamt)/i;

/** Fees come on top of a price, unless its header says that it is the total. */
function withFees(price: Money, unitsProtected: number, cells: Cells): Price | undefined {
  const isTotal = includesFees.test(cells.headerOf("cost"));
  if (isTotal && cells.fee("fees")?.minor) {
    cells.note("fees", "the total price includes the fees beside it");
  }
  const fees = isTotal ? cells.addedAmounts() : feesIn(cells);
  if (fees.some(({ minor, currency }) => minor > 0 && currency !== price.currency)) {
    return lacking(cells, `Its fees must be in ${price.currency}, as its price is.`);
  }
  return { cost: totalOf([price, ...fees], price), unitsProtected };
}

function feesIn(cells: Cells): Money[] {
  return [cells.fee("fees") ?? [], cells.addedAmounts()].flat();
}

function totalOf(amounts: Money[], { currency }: Money): Money {
  return { minor: sum(amounts.map(({ minor }) => minor)), currency };
}

function rateIn(cells: Cells): Rate | undefined {
  const perUnit = exactPrice(cells, "pricePerUnit");
  const perKg = exactPrice(cells, "pricePerKg");
  const price = perUnit ?? perKg;
  if (!price) {
    return lacking(cells, "It has no price. Give a total, or a price per unit or per kilo.");
  }
  if (perUnit && perKg) return lacking(cells, "It has a price per unit and per kilo. Keep one.");

  const minimumCharge = cells.money("minimumCharge");
  const fees = feesIn(cells);
  const capacity = cells.number("capacity", readQuantity);
  if ([minimumCharge, ...fees].some((charge) => charge && charge.currency !== price.currency)) {
    return lacking(
      cells,
      `Its minimum charge and fees must be in ${price.currency}, as its price is.`,
    );
  }
  const terms = {
    price,
    ...(minimumCharge && { minimumCharge }),
    ...(fees.length > 0 && { fees: totalOf(fees, price) }),
    ...(capacity && { capacity }),
  };
  if (perUnit) {
    const isWhole = capacity === undefined || Number.isInteger(capacity);
    return isWhole
      ? { per: "unit", ...terms }
      : lacking(cells, "Its capacity is not a whole number of units.");
  }
  const unitWeightKg = cells.number("unitWeightKg", readQuantity);
  if (unitWeightKg) return { per: "kg", unitWeightKg, ...terms };
  return lacking(cells, "It has a price per kilo, but not the kilos that one unit weighs.");
}

/** A rate is never rounded, because the error would be multiplied by every unit. */
function exactPrice(cells: Cells, field: "pricePerUnit" | "pricePerKg"): Money | undefined {
  const price = cells.money(field);
  if (!price) return undefined;
  return cells.number(field, (decimal) => {
    const [, fraction = ""] = decimal?.split(".") ?? [];
    if (fraction.length <= digitsOf(price.currency)) return price;
    return new Unreadable(`has more decimals than ${price.currency} does. Give the total instead`);
  });
}

function readQuantity(decimal: string | null, label: string): number | Unreadable {
  const quantity = Number(decimal);
  const isInRange = quantity >= unitWeightKgMin && quantity <= shipmentLimits.unitsMax;
  return isInRange && /^(|kgs?)$/i.test(label)
    ? quantity
    : new Unreadable("is not a number of units or kilos above zero");
}

/** A cell that could not be read has already said why the row has no price. */
function lacking(cells: Cells, problem: string): undefined {
  if (cells.problems.length === 0) cells.problems.push(problem);
}
