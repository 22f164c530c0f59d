import { invalid, Refused, tooLarge } from "../../domain/refusal.ts";
import { counted } from "../../domain/text.ts";
import { formatOf } from "../format.ts";
import { fileLimits, fileTooLarge } from "../limits.ts";
import { decodeText } from "../text.ts";
import {
  amountQuestion,
  carryOver,
  etaQuestion,
  renamedQuestion,
  useOf,
  withUses,
} from "./column-questions.ts";
import { readCsv } from "./csv.ts";
import { meaningOf } from "./headers.ts";
import type { SheetKind } from "./kind.ts";
import {
  type Mapping,
  type MappingSource,
  mappingFor,
  refuseUnknownColumns,
  suggestionWarnings,
} from "./mapping.ts";
import type { ReadingContext, ReadingOptions, Remembered } from "./options.ts";
import { blankOutline, type SheetSummary } from "./outline.ts";
import { encodingQuestion, type Question, sheetQuestion } from "./questions.ts";
import { type MappedTable, readTable, type SheetRequest } from "./read-table.ts";
import type { RowReading } from "./row-cells.ts";
import { refuseSecondTable, type Table, tableIn } from "./table.ts";
import { quoted, textOf, type Workbook } from "./workbook.ts";
import { readXlsx } from "./xlsx.ts";

interface Candidate extends MappedTable {
  mappingSource: MappingSource;
  isWhole: boolean;
  isVariant: boolean;
  question: Question | undefined;
  /** The columns that the remembered file did not have, and that nobody has answered for. */
  newColumns: string[];
}

export interface SheetReading<Field extends string, Value> extends SheetSummary<Field> {
  /** There is a reading for each data row. Those with problems are not yet among the rejected. */
  readings: RowReading<Value>[];
}

const sampleRowCount = 8;

/** Finds the sheet that lists this kind of thing, maps its columns, and reads as far as it can. */
export async function readSheet<Field extends string, Value>(
  bytes: Buffer,
  request: SheetRequest<Field, Value>,
): Promise<SheetReading<Field, Value>> {
  const { kind, options, context } = request;
  const workbook = await openWorkbook(bytes, kind, options.encoding);
  if (!workbook) {
    const problem =
      `The file is not valid ${options.encoding ?? "UTF-8"} text. Save it as "CSV UTF-8", or choose ` +
      "its encoding: Excel's plain CSV is windows-1252 in Western Europe and the Americas.";
    return { ...blankOutline("csv", encodingQuestion(problem)), readings: [] };
  }

  const tables = workbook.sheets.flatMap((sheet) => tableIn(kind, sheet) ?? []);
  if (tables.length === 0) throw new Refused(invalid("empty_file", "The file is empty."));
  const candidates = await Promise.all(
    tables.map((table) => mapTable(kind, table, options, context)),
  );

  const blank = { ...blankOutline(workbook.format), sheets: sheetNames(candidates), readings: [] };
  const [chosen, ...rivals] = likeliest(candidates, options.sheet);
  if (!chosen) {
    const problem = `The workbook has no sheet ${quoted(options.sheet ?? "")} with anything in it.`;
    return { ...blank, questions: [sheetQuestion(problem, blank.sheets)] };
  }
  if (rivals.length > 0) {
    const names = sheetNames([chosen, ...rivals]);
    return { ...blank, questions: [sheetQuestion(`Several sheets list ${kind.noun}s.`, names)] };
  }

  const { table, mapping, mappingSource, addedColumns, furtherColumns, remembered, question } =
    chosen;
  refuseLongSheet(kind, table);
  refuseSecondTable(table);
  refuseUnknownColumns(options.mapping ?? {}, table.columns);
  const outline = {
    ...blank,
    sheet: table.sheet,
    layout: table.layout,
    columns: table.columns,
    sampleRows: table.rows
      .slice(0, sampleRowCount)
      .map(({ number, cells }) => ({ row: number, cells: cells.map(textOf) })),
    mapping,
    mappingSource,
    addedColumns,
    furtherColumns,
    remembered,
    numbersShownAs: workbook.sheets.find(({ name }) => name === table.sheet)?.numbersShownAs,
    missingFields: kind.required.filter((field) => !chosen.isVariant && !mapping[field]),
    questions: question ? [question] : [],
    rows: table.rows.length,
    warnings: mappingWarnings(chosen),
  };
  const unread = outline.sheets.filter((name) => name !== table.sheet).map(quoted);
  if (unread.length > 0) {
    outline.warnings.push(
      `Only the sheet ${quoted(table.sheet ?? "")} is read, and not ${unread.join(", ")}.`,
    );
  }
  if (outline.missingFields.length > 0 || question) return outline;

  const content = await readTable(request, workbook, chosen);
  return { ...outline, ...content, warnings: [...outline.warnings, ...content.warnings] };
}

/** The result is null for text that is not in the given encoding. */
async function openWorkbook(
  bytes: Buffer,
  kind: SheetKind,
  encoding: string | undefined,
): Promise<Workbook | null> {
  if (bytes.length > fileLimits.bytesMax) throw fileTooLarge();
  const { reader, name, remedy, code } = formatOf(bytes);
  if (reader === "xlsx") return readXlsx(bytes);
  if (reader === "csv") {
    const text = decodeText(bytes, encoding);
    return text === null ? null : readCsv(text, kind);
  }
  const advice = remedy ?? "Save the sheet as .xlsx or CSV.";
  const message = `The file is ${name}, which cannot be read. ${advice}`;
  throw new Refused(invalid(code ?? "unsupported_file", message));
}

async function mapTable(
  kind: SheetKind,
  table: Table,
  options: ReadingOptions,
  context: ReadingContext,
): Promise<Candidate> {
  const { columns } = table;
  const remembered = (await context.recall?.(table.layout, columns)) ?? {};
  const carried = carryOver(kind, options.mapping ? {} : remembered, table);
  const unsaid = remembered.mapping ? "remembered" : "suggested";
  const mappingSource = options.mapping ? "given" : unsaid;
  const guessed = mappingFor(kind, table, options.mapping ?? carried.mapping, mappingSource);
  const answers = options.columnUses ?? {};
  const all = withUses(kind, guessed, answers, columns);

  const variant = kind.variantFor?.(all);
  const { fields } = variant ?? kind;
  const mapping = Object.fromEntries(Object.entries(all).filter(([field]) => field in fields));
  const unmapped = columns.filter((column) => !Object.values(mapping).includes(column));
  const uses = { ...remembered.columnUses, ...answers };
  const unanswered = unmapped.filter((column) => !useOf(uses, column));
  const furtherColumns = (variant ?? kind).findsShipments
    ? furtherNumbers(kind, mapping, unanswered)
    : {};
  const spare = unanswered.filter((column) => !Object.hasOwn(furtherColumns, column));
  const open = { kind, table, mapping: all, spare, answers };
  return {
    kind: variant ?? kind,
    table,
    remembered,
    mapping,
    mappingSource,
    addedColumns: unmapped.filter((column) => useOf(uses, column) === "added"),
    furtherColumns,
    isWhole: kind.required.every((field) => mapping[field]),
    isVariant: variant !== undefined,
    question:
      renamedQuestion(open, carried) ??
      (options.mapping ? undefined : etaQuestion(open)) ??
      (kind.asksAboutAmounts ? amountQuestion(open) : undefined),
    newColumns: carried.newColumns.filter((column) => !useOf(uses, column)),
  };
}

/** The columns that hold the same kind of number as a mapped one. */
function furtherNumbers(kind: SheetKind, mapping: Mapping, columns: string[]) {
  return Object.fromEntries(
    columns.flatMap((column) => {
      const field = kind.key.standIns.find((it) => it === meaningOf(kind, column)?.field);
      return field && mapping[field] ? [[column, field]] : [];
    }),
  );
}

function mappingWarnings(candidate: Candidate) {
  const { kind, table, mapping, mappingSource, newColumns, question } = candidate;
  const further = new Map(Object.entries(candidate.furtherColumns));
  if (mappingSource === "suggested") {
    const columns = table.columns.filter((column) => !further.has(column));
    return suggestionWarnings(kind, mapping, columns);
  }
  return newColumns
    .filter((column) => column !== question?.column)
    .map((column) => {
      const field =
        Object.keys(mapping).find((each) => mapping[each] === column) ?? further.get(column);
      const use = field
        ? `is read as ${quoted(kind.fields[field]?.label ?? field)}`
        : "is not read";
      return `The column ${quoted(column)} is new, and ${use}.`;
    });
}

/** Picks the named sheet, or else all that could be imported, or else the one most like a table. */
function likeliest(candidates: Candidate[], named: string | undefined): Candidate[] {
  if (named !== undefined) {
    return candidates.filter(
      ({ table }) => table.sheet === null || table.sheet.toLowerCase() === named.toLowerCase(),
    );
  }
  const filled = candidates.filter(({ table }) => table.rows.length > 0);
  const whole = filled.filter(({ isWhole }) => isWhole);
  const usable = whole.length > 0 ? whole : filled.filter(({ isVariant }) => isVariant);
  // A sheet that was added since the choice was made, such as the next month's, reopens it.
  const wasOffered = (remembered: Remembered) =>
    sheetNames(usable).every((name) => remembered.sheetsOffered?.includes(name) ?? true);
  const usual = usable.filter(
    ({ table, remembered }) => remembered.sheet === table.sheet && wasOffered(remembered),
  );
  if (usual.length > 0) return usual;
  if (usable.length > 0) return usable;
  return candidates.toSorted((a, b) => b.table.headerScore - a.table.headerScore).slice(0, 1);
}

function refuseLongSheet({ noun, rowsMax }: SheetKind, { rows }: Table): void {
  if (rowsMax === undefined || rows.length <= rowsMax) return;
  const message = `A sheet of ${noun}s may have ${counted(rowsMax, "row")}. Split it into smaller files.`;
  throw new Refused(tooLarge("too_many_rows", message));
}

function sheetNames(candidates: Candidate[]): string[] {
  return candidates.flatMap(({ table }) => table.sheet ?? []);
}
