import type { ShipmentSheetReading } from "../feeds/shipments/read.ts";
import { shipmentSheet } from "../feeds/shipments/sheet.ts";
import { fieldsOf, type SheetKind } from "../feeds/spreadsheet/kind.ts";
import { CommandError } from "./errors.ts";
import { aligned, printable } from "./terminal.ts";

export function labelOf(field: string): string {
  const fields: SheetKind["fields"] = shipmentSheet.fields;
  return fields[field]?.label ?? field;
}

export function mappingLines(
  reading: Pick<ShipmentSheetReading, "columns" | "mapping" | "mappingSource"> &
    Partial<Pick<ShipmentSheetReading, "furtherColumns">>,
) {
  const { columns, mapping, mappingSource, furtherColumns = {} } = reading;
  if (columns.length === 0) return [];
  const mapped = fieldsOf(shipmentSheet).flatMap((field) =>
    columns
      .filter((column) => mapping[field] === column || furtherColumns[column] === field)
      .map((column) => ({ field, column })),
  );
  const unused = columns.filter((name) => !mapped.some(({ column }) => column === name));
  return [
    `Mapping (${mappingSource}):`,
    ...aligned(mapped.map(({ field, column }) => [labelOf(field), column])),
    ...(unused.length > 0 ? [printable(`Columns not read: ${unused.join(", ")}`)] : []),
  ];
}

export function faultLines({
  rejected,
  warnings,
}: Pick<ShipmentSheetReading, "rejected" | "warnings">) {
  return [
    ...rejected.map(({ row, reason }) => `Rejected row ${row}: ${reason}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ].map(printable);
}

/** Why nothing was read, and the flags that would get past it. */
export function unreadError(
  reason: string,
  { missingFields, questions }: Pick<ShipmentSheetReading, "missingFields" | "questions">,
): CommandError {
  // With --map, the columns that are remembered would have to be given again.
  const unmapped = questions.some(({ option }) => option === "columnUses") ? [] : missingFields;
  const flags = [
    ...unmapped.map((field) => `--map "${field}=COLUMN"`),
    ...questions.map(({ option, column, choices }) => {
      if (option === "columnUses" && column) {
        const uses = choices.map(({ value }) => JSON.parse(value)[column]);
        return `--column "${column}=${uses.join("|")}"`;
      }
      const flag = option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      return `--${flag} ${choices.map(({ value }) => value).join("|")}`;
    }),
  ];
  const remedy = flags.length > 0 ? [`Run it again with ${flags.join(" ")}`] : [];
  return new CommandError([reason, ...remedy].map(printable).join("\n"));
}
