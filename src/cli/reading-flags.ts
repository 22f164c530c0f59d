import { readFile, stat } from "node:fs/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import { fileLimits, fileTooLarge } from "../feeds/limits.ts";
import { dateOrders, decimalMarks } from "../feeds/spreadsheet/options.ts";

/** The flags of a command that reads a file. They are checked as the API's form fields are. */
export interface ReadingFlags {
  map?: Record<string, string | null>;
  column?: Record<string, string | null>;
  dateOrder?: string;
  decimalMark?: string;
  currency?: string;
  sheet?: string;
  encoding?: string;
}

export function withReadingFlags(command: Command): Command {
  return command
    .argument("<file>", "a CSV or XLSX sheet, or a tracking file in EDI or JSON")
    .option(
      "--map <field=column>",
      "read a field from a column; repeat it for each, as none is then suggested",
      addPair,
    )
    .option(
      "--column <column=field>",
      "say what a new column holds, or `unread`, and keep the other columns as they were",
      addPair,
    )
    .addOption(new Option("--date-order <order>", "how 03/07/27 is meant").choices(dateOrders))
    .addOption(new Option("--decimal-mark <mark>", "how 1,200 is meant").choices(decimalMarks))
    .option("--currency <code>", "of amounts that name none, such as EUR")
    .option("--sheet <name>", "the sheet of a workbook to read")
    .option(
      "--encoding <name>",
      "of a CSV or a tracking file that is not UTF-8, such as windows-1252",
    );
}

function addPair(pair: string, mapping: ReadingFlags["map"]): ReadingFlags["map"] {
  const [, field, column] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!field) throw new InvalidArgumentError('Write it like --map "reference=Shipment No".');
  return { ...mapping, [field.trim()]: column?.trim() || null };
}

export function formFields(flags: ReadingFlags): Record<string, string> {
  const { map, column, dateOrder, decimalMark, currency, sheet, encoding } = flags;
  const mapping = map && JSON.stringify(map);
  const columnUses = column && JSON.stringify(column);
  const fields = Object.entries({
    mapping,
    columnUses,
    dateOrder,
    decimalMark,
    currency,
    sheet,
    encoding,
  });
  return Object.fromEntries(fields.flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

/** Refuses a file that is too large without loading it. */
export async function loadFile(path: string): Promise<Buffer> {
  if ((await stat(path)).size > fileLimits.bytesMax) throw fileTooLarge();
  return readFile(path);
}
