import { invalid, Refused } from "../../domain/refusal.ts";
import { type Field, fieldNames, fields, fieldsOfKind } from "./fields.ts";
import { headerKey, meaningOf } from "./headers.ts";
import { quoted } from "./workbook.ts";

/** Our field to their column. Null leaves a field unread even where a header bears its name. */
export type Mapping = Partial<Record<Field, string | null>>;

export const mappingSources = ["given", "remembered", "suggested"] as const;
export type MappingSource = (typeof mappingSources)[number];

/** Each field's surest header. A sheet with no reference is keyed by another identifier. */
export function suggestMapping(columns: string[]): Mapping {
  const candidates = columns
    .flatMap((column) => {
      const meaning = meaningOf(column);
      return meaning ? [{ column, ...meaning }] : [];
    })
    .sort((a, b) => a.rank - b.rank);

  const mapping: Mapping = {};
  for (const { field, column } of candidates) mapping[field] ??= column;
  mapping.reference ??= fieldsOfKind("identifier")
    .map((field) => mapping[field])
    .find(Boolean);
  return inFieldOrder((field) => mapping[field]);
}

/** What was chosen, plus unclaimed headers that are a field's own name. Nothing is guessed. */
export function completeMapping(chosen: Mapping, columns: string[]): Mapping {
  const named = inFieldOrder((field) => columnCalled(chosen[field], columns));
  const unclaimed = columns.filter((column) => !Object.values(named).includes(column));
  return inFieldOrder((field) =>
    chosen[field] === undefined ? columnCalled(field, unclaimed) : named[field],
  );
}

/** Says of every field where it is or that it is nowhere, so that nothing can be added to it. */
export function closedMapping(mapping: Mapping): Mapping {
  return Object.fromEntries(fieldNames.map((field) => [field, mapping[field] ?? null]));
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
export function suggestionWarnings(mapping: Mapping, columns: string[]): string[] {
  const warnings = columns.flatMap((column) => {
    const field = meaningOf(column)?.field;
    const used = field && mapping[field];
    if (!field || !used || used === column) return [];
    return [`${fields[field].label} is read from ${quoted(used)}, not from ${quoted(column)}.`];
  });
  if (mapping.reference && meaningOf(mapping.reference)?.field !== "reference") {
    warnings.push(`No column is a shipment reference, so ${quoted(mapping.reference)} is used.`);
  }
  return warnings;
}

function columnCalled(name: string | null | undefined, columns: string[]): string | undefined {
  if (!name) return undefined;
  if (columns.includes(name)) return name;
  return columns.find((column) => headerKey(column) === headerKey(name));
}

function inFieldOrder(columnOf: (field: Field) => string | null | undefined): Mapping {
  const pairs = fieldNames.map((field) => [field, columnOf(field)]);
  return Object.fromEntries(pairs.filter(([, column]) => column));
}
