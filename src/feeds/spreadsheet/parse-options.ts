import { isCurrency } from "../../domain/money.ts";
import { invalid, Refused } from "../../domain/refusal.ts";
import { isEncoding } from "../text.ts";
import { fieldsOf, type SheetKind } from "./kind.ts";
import type { Mapping } from "./mapping.ts";
import { dateOrders, decimalMarks, type ReadingOptions } from "./options.ts";
import { askableOptions } from "./questions.ts";
import { quoted } from "./workbook.ts";

/** Reading options as a form or a command line gives them, all text. A blank one is not given. */
export function parseReadingOptions(form: Record<string, string>, kind: SheetKind): ReadingOptions {
  for (const name of Object.keys(form)) oneOf(["mapping", ...askableOptions], name, "An option");
  const { mapping, columnUses, dateOrder, decimalMark, currency, sheet, encoding } = form;

  const options: ReadingOptions = {};
  if (mapping) options.mapping = parseMapping(mapping, kind);
  if (columnUses) options.columnUses = parseColumnUses(columnUses, kind);
  if (dateOrder) options.dateOrder = oneOf(dateOrders, dateOrder, "dateOrder");
  if (decimalMark) options.decimalMark = oneOf(decimalMarks, decimalMark, "decimalMark");
  if (sheet) options.sheet = sheet;
  if (currency) {
    options.currency = currency.toUpperCase();
    if (!isCurrency(options.currency)) refuse("currency", "an ISO 4217 code such as USD", currency);
  }
  if (encoding) {
    options.encoding = encoding;
    if (!isEncoding(encoding)) refuse("encoding", "a name such as windows-1252", encoding);
  }
  return options;
}

function parseMapping(json: string, kind: SheetKind): Mapping {
  const shape = 'JSON from our field to your column, such as {"units":"Qty"}';
  const mapping: Mapping = {};
  for (const [field, column] of entriesIn(json) ?? refuse("mapping", shape, json)) {
    if (column !== null && typeof column !== "string") refuse("mapping", shape, json);
    mapping[oneOf(fieldsOf(kind), field, "A mapping's field")] = column || null;
  }
  return mapping;
}

function parseColumnUses(json: string, kind: SheetKind): Record<string, string> {
  const shape = 'JSON from your column to its use, such as {"Arrival":"eta"}';
  const uses = [...fieldsOf(kind), ...(kind.asksAboutAmounts ? ["added"] : []), "unread"];
  const entries = entriesIn(json) ?? refuse("columnUses", shape, json);
  return Object.fromEntries(
    entries.map(([column, use]) => [column, oneOf(uses, String(use), "A column's use")]),
  );
}

/** The result is null unless the text is a JSON object. */
function entriesIn(json: string): [string, unknown][] | null {
  try {
    const parsed: unknown = JSON.parse(json);
    return parsed && typeof parsed === "object" && !Array.isArray(parsed)
      ? Object.entries(parsed)
      : null;
  } catch {
    return null;
  }
}

function oneOf<Choice extends string>(choices: readonly Choice[], given: string, what: string) {
  const choice = choices.find((one) => one === given);
  return choice ?? refuse(what, `one of ${choices.join(", ")}`, given);
}

function refuse(what: string, expected: string, given: string): never {
  const message = `${what} must be ${expected}, not ${quoted(given)}.`;
  throw new Refused(invalid("bad_reading_option", message));
}
