import { type InvoiceEntry, identityOf } from "../../domain/finance/invoice.ts";
import { referenceKey } from "../../domain/finance/references.ts";
import { groupBy, sum } from "../../domain/lists.ts";
import { formatMoney } from "../../domain/money.ts";
import { readReference, readText } from "../spreadsheet/cells.ts";
import { headerKey } from "../spreadsheet/headers.ts";
import type { ReadingContext, ReadingOptions } from "../spreadsheet/options.ts";
import { type Listing, type RejectedRow, summarise } from "../spreadsheet/outline.ts";
import { readSheet } from "../spreadsheet/read-sheet.ts";
import type { Note, RowCells, RowReading } from "../spreadsheet/row-cells.ts";
import { type Cell, quoted, textOf, Unreadable } from "../spreadsheet/workbook.ts";
import { type InvoiceField, invoiceSheet } from "./sheet.ts";

/** An entry, and the first of the rows that add up to it. */
export interface InvoiceRows {
  row: number;
  entry: InvoiceEntry;
}

interface InvoiceRow {
  number: string | undefined;
  reference: string | undefined;
  entry: InvoiceEntry | null;
  fingerprint: string;
}

type Row = RowReading<InvoiceRow>;

export async function readInvoices(
  bytes: Buffer,
  options: ReadingOptions = {},
  context: ReadingContext = {},
): Promise<Listing<InvoiceRows>> {
  const { readings, ...outline } = await readSheet(bytes, {
    kind: invoiceSheet,
    readRow,
    options,
    context,
  });
  const { distinct, repeats } = withoutRepeats(readings);
  const { lines, rejected } = withoutBrokenInvoices(distinct);
  const groups = [...groupBy(lines, ({ entry }) => identityOf(entry)).values()];
  const entries = groups.flatMap(addedUp);
  const oversized = entries.filter(isOversized).map(({ row, entry }) => ({
    row,
    reason: `Its invoice comes to ${formatMoney(entry.amount)}. Check that the column holds amounts.`,
  }));

  return {
    ...outline,
    items: entries.filter((entry) => !isOversized(entry)),
    rejected: [...repeats, ...rejected, ...oversized].sort((a, b) => a.row - b.row),
    warnings: [...outline.warnings, ...summarise(groups.flatMap(notesOn))],
  };
}

function readRow(cells: RowCells<InvoiceField>): InvoiceRow {
  const number = cells.read("number", readReference);
  const reference = cells.read("reference", readReference);
  const stated = cells.balance("amount");
  const isCredit = cells.read("type", readIsCredit);
  const provider = cells.read("provider", (cell) => readText(cell, 200)) ?? null;
  const issuedOn = cells.date("issuedOn")?.iso.slice(0, 10) ?? null;

  // Some ledgers give a credit note a sign as well as a type, and some only the type.
  const amount =
    stated && isCredit && stated.minor > 0 ? { ...stated, minor: -stated.minor } : stated;
  const entry = number &&
    amount && { number, reference: reference ?? null, provider, issuedOn, amount };
  return { number, reference, entry: entry || null, fingerprint: cells.fingerprint() };
}

const creditTypes =
  /^(credit.*|cn|cr|c|crn|refund|gutschrift|avoir|abono|notadecredito|creditnota|381)$/;
const chargeTypes =
  /^(\p{L}*invoice|inv|in|i|debit(note|memo)?|dn|dr|d|charge|bill|standard|rechnung|facture|factura|factuur|380|383)$/u;

/** A word that is not known could mean either, and the wrong sign would be the wrong spend. */
function readIsCredit(cell: Cell): boolean | Unreadable {
  const word = headerKey(textOf(cell).slice(0, 100));
  if (creditTypes.test(word)) return true;
  if (chargeTypes.test(word)) return false;
  return new Unreadable(
    "is neither Invoice nor Credit note. Write one, or leave the column unread",
  );
}

function withoutRepeats(rows: Row[]) {
  const firstRows = new Map<string, number>();
  const repeats: RejectedRow[] = [];
  const distinct = rows.filter(({ row, value, problems }) => {
    const first = firstRows.get(value.fingerprint);
    if (first === undefined) firstRows.set(value.fingerprint, row);
    if (first === undefined || problems.length > 0) return true;
    const advice = "If it is a second charge, tell the two apart in any cell.";
    repeats.push({ row, reason: `It repeats row ${first}, which is counted once. ${advice}` });
    return false;
  });
  return { distinct, repeats };
}

/** Loading only the good lines of an invoice would put the wrong amount on record. */
function withoutBrokenInvoices(rows: Row[]) {
  const lines: InvoiceRows[] = [];
  const rejected: RejectedRow[] = [];
  const invoiceOf = ({ value: { number = "", reference = "" } }: Row) =>
    `${referenceKey(number)} ${referenceKey(reference)}`;

  for (const group of groupBy(rows, invoiceOf).values()) {
    const bad = group.filter(({ problems }) => problems.length > 0);
    for (const { row, value, problems } of bad) {
      const others = `The other lines of ${quoted(value.number ?? "")} for this booking are left out too.`;
      rejected.push({
        row,
        reason: [...problems, ...(bad.length < group.length ? [others] : [])].join(" "),
      });
    }
    if (bad.length > 0) continue;
    lines.push(...group.flatMap(({ row, value: { entry } }) => (entry ? [{ row, entry }] : [])));
  }
  return { lines, rejected };
}

function addedUp(lines: InvoiceRows[]): InvoiceRows[] {
  const [first] = lines;
  const minor = sum(lines.map(({ entry }) => entry.amount.minor));
  if (!first) return [];
  return [{ row: first.row, entry: { ...first.entry, amount: { ...first.entry.amount, minor } } }];
}

/** Beyond any freight bill, and far enough inside exact arithmetic for thousands to be added up. */
const amountMinorMax = 10 ** 12;

function isOversized({ entry }: InvoiceRows): boolean {
  return Math.abs(entry.amount.minor) > amountMinorMax;
}

/** Lines that all give one amount may be an invoice's total, repeated on each. */
function notesOn([first, ...others]: InvoiceRows[]): Note[] {
  const isEcho = ({ entry }: InvoiceRows) => entry.amount.minor === first?.entry.amount.minor;
  if (!first || others.length === 0 || !others.every(isEcho)) return [];
  const text =
    `every line of ${quoted(first.entry.number)} has the same amount, and they are added up. ` +
    "If that is the invoice's total, read the amount from the lines' own column";
  return [{ topic: "repeated total", row: first.row, text }];
}
