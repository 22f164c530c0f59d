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
  const { mapping, dateOrder, decimalMark, currency, sheet, encoding } = form;

  const options: ReadingOptions = {};
  if (mapping) options.mapping = parseMapping(mapping, kind);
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
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    refuse("mapping", shape, json);
  }
  if (!parsed || typeof parsed !== "object" || Array.isArray(parsed)) {
    refuse("mapping", shape, json);
  }

  const mapping: Mapping = {};
  for (const [field, column] of Object.entries(parsed)) {
    if (column !== null && typeof column !== "string") refuse("mapping", shape, json);
    mapping[oneOf(fieldsOf(kind), field, "A mapping's field")] = column || null;
  }
  return mapping;
}

function oneOf<Choice extends string>(choices: readonly Choice[], given: string, what: string) {
  const choice = choices.find((one) => one === given);
  return choice ?? refuse(what, `one of ${choices.join(", ")}`, given);
}

function refuse(what: string, expected: string, given: string): never {
  const message = `${what} must be ${expected}, not ${quoted(given)}.`;
  throw new Refused(invalid("bad_reading_option", message));
}
