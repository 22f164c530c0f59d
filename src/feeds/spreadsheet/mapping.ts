import { invalid, Refused } from "../../domain/refusal.ts";
import { headerKey, meaningOf } from "./headers.ts";
import { fieldsOf, type Guess, type SheetKind } from "./kind.ts";
import { quoted } from "./workbook.ts";

/** Maps our fields to the sheet's columns. Null leaves a field unread whatever the headers say. */
export type Mapping = Partial<Record<string, string | null>>;

export const mappingSources = ["given", "remembered", "suggested"] as const;
export type MappingSource = (typeof mappingSources)[number];

/**
 * What was chosen, with guesses for the rest. A remembered mapping names every field that there was
 * at the time, so the ones that it lacks are new. A given one may leave a field out on purpose.
 */
export function mappingFor(
  kind: SheetKind,
  table: Guess["table"],
  chosen: Mapping,
  source: MappingSource,
): Mapping {
  const isGiven = source === "given";
  const mapping = source === "suggested" ? {} : completeMapping(kind, chosen, table.columns);
  const guessable = isGiven ? (kind.alwaysGuessed ?? []) : fieldsOf(kind);
  const open = guessable.filter((field) => chosen[field] === undefined && !mapping[field]);

  const meanings = table.columns
    .flatMap((column) => {
      const meaning = meaningOf(kind, column);
      return meaning ? [{ column, ...meaning }] : [];
    })
    .sort((a, b) => a.rank - b.rank);
  const spareFor = (field: string) =>
    meanings
      .filter((it) => it.field === field && !Object.values(mapping).includes(it.column))
      .map(({ column }) => column);

  for (const field of open) mapping[field] = spareFor(field)[0];
  const { field: key, standIns } = kind.key;
  if (open.includes(key)) mapping[key] ??= standIns.map((field) => mapping[field]).find(Boolean);

  const refined = kind.refine?.({ table, mapping, isGiven, open, spareFor }) ?? mapping;
  return inFieldOrder(kind, (field) => refined[field]);
}

/** Adds to the chosen columns any unused header that is a field's own name. Nothing is guessed. */
function completeMapping(kind: SheetKind, chosen: Mapping, columns: string[]): Mapping {
  const named = inFieldOrder(kind, (field) => columnCalled(chosen[field], columns));
  const unclaimed = columns.filter((column) => !Object.values(named).includes(column));
  return inFieldOrder(kind, (field) =>
    chosen[field] === undefined ? columnCalled(field, unclaimed) : named[field],
  );
}

/** Sets every unmapped field to null, so that no column is guessed for it later. */
export function closedMapping(kind: SheetKind, mapping: Mapping): Mapping {
  return Object.fromEntries(fieldsOf(kind).map((field) => [field, mapping[field] ?? null]));
}

export function refuseUnknownColumns(chosen: Mapping, columns: string[]): void {
  for (const [field, name] of Object.entries(chosen)) {
    if (!name || columnCalled(name, columns)) continue;
    const message =
      `The mapping takes ${field} from ${quoted(name)}, but there is no such column. ` +
      `The file's columns are ${columns.map(quoted).join(", ")}.`;
    throw new Refused(invalid("unknown_column", message, "mapping"));
  }
}

/** Where a suggestion had to choose, the person should know what it passed over. */
export function suggestionWarnings(kind: SheetKind, mapping: Mapping, columns: string[]): string[] {
  const warnings = columns.flatMap((column) => {
    const field = meaningOf(kind, column)?.field;
    const used = field && mapping[field];
    if (!field || !used || Object.values(mapping).includes(column)) return [];
    return [
      `${kind.fields[field]?.label} is read from ${quoted(used)}, not from ${quoted(column)}.`,
    ];
  });
  const key = mapping[kind.key.field];
  if (key && kind.key.standIns.some((field) => mapping[field] === key)) {
    const label = kind.fields[kind.key.field]?.label.toLowerCase();
    warnings.push(`No column is a ${label}, so ${quoted(key)} is used.`);
  }
  return warnings;
}

export function columnCalled(
  name: string | null | undefined,
  columns: string[],
): string | undefined {
  if (!name) return undefined;
  if (columns.includes(name)) return name;
  return columns.find((column) => headerKey(column) === headerKey(name));
}

function inFieldOrder(
  kind: SheetKind,
  columnOf: (field: string) => string | null | undefined,
): Mapping {
  const pairs = fieldsOf(kind).map((field) => [field, columnOf(field)]);
  return Object.fromEntries(pairs.filter(([, column]) => column));
}
