import type { Quote } from "../../domain/decision/option.ts";
import type { StatedTime } from "../../domain/time.ts";
import { readReference, readText, readYesOrNo } from "../spreadsheet/cells.ts";
import type { ReadingContext, ReadingOptions } from "../spreadsheet/options.ts";
import type { Listing, RejectedRow } from "../spreadsheet/outline.ts";
import { readSheet } from "../spreadsheet/read-sheet.ts";
import type { RowCells } from "../spreadsheet/row-cells.ts";
import { Unreadable } from "../spreadsheet/workbook.ts";
import { type Price, priceIn } from "./price.ts";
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
  /** Of a shipment, or the id of a case. */
  reference: string;
  quote: SheetQuote;
}

export async function readQuotes(
  bytes: Buffer,
  options: ReadingOptions = {},
  context: ReadingContext = {},
): Promise<Listing<QuoteRow>> {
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
  const reference = cells.read("reference", readReference);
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
  return { reference, quote: { mode, eta, ...price, ...particulars } };
}

/** 0.9, 90% and 90 are the same. A bare 4 is more likely stars than a percentage. */
function readConfidence(decimal: string | null, label: string): number | Unreadable {
  const figure = Number(decimal ?? Number.NaN);
  const isPercentage = label === "%" || figure > 10;
  const confidence = isPercentage ? Number(`${decimal}e-2`) : figure;
  if (confidence <= 1 && (label === "" || label === "%")) return confidence;
  return new Unreadable("is not a confidence. Write it like 0.9 or 90%");
}
