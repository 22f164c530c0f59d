import type { Reading } from "../feeds/shipments/read.ts";
import { CommandError } from "./errors.ts";
import { aligned, printable } from "./terminal.ts";

export function mappingLines(reading: Pick<Reading, "columns" | "mapping" | "mappingSource">) {
  const { columns, mapping, mappingSource } = reading;
  if (columns.length === 0) return [];
  const unused = columns.filter((column) => !Object.values(mapping).includes(column));
  return [
    `Mapping (${mappingSource}):`,
    ...aligned(Object.entries(mapping).map(([field, column]) => [field, column ?? ""])),
    ...(unused.length > 0 ? [printable(`Columns not read: ${unused.join(", ")}`)] : []),
  ];
}

export function faultLines({ rejected, warnings }: Pick<Reading, "rejected" | "warnings">) {
  return [
    ...rejected.map(({ row, reason }) => `Rejected row ${row}: ${reason}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ].map(printable);
}

/** Why nothing was read, and the flags that would get past it. */
export function unreadError(
  reason: string,
  { missingFields, questions }: Pick<Reading, "missingFields" | "questions">,
): CommandError {
  const flags = [
    ...missingFields.map((field) => `--map "${field}=COLUMN"`),
    ...questions.map(({ option, choices }) => {
      const flag = option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      return `--${flag} ${choices.map(({ value }) => value).join("|")}`;
    }),
  ];
  const remedy = flags.length > 0 ? [`Run it again with ${flags.join(" ")}`] : [];
  return new CommandError([reason, ...remedy].map(printable).join("\n"));
}
