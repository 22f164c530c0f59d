import { sum } from "../../domain/lists.ts";
import { invalid, Refused } from "../../domain/refusal.ts";
import { type Column, type Columns, cellAt, unsignedAt } from "./columns.ts";
import { dateReadings } from "./dates.ts";
import { looseDateReadings } from "./estimates.ts";
import { isFigure } from "./kind.ts";
import { numberReadings } from "./numbers.ts";
import { type DateOrder, type DecimalMark, dateOrders, decimalMarks } from "./options.ts";
import type { Question } from "./questions.ts";
import type { Row } from "./table.ts";
import { type Cell, quoted, textOf } from "./workbook.ts";

/** A way of writing that one cell may leave open, such as whether 03/07 is in March or July. */
interface Convention<Choice extends string> {
  option: Question["option"];
  noun: string;
  appliesTo(column: Column): boolean;
  choices: readonly Choice[];
  labels: Record<Choice, string>;
  readingsOf(cell: Cell): Map<Choice, string>;
  /** Whether a choice that fits every cell is still worth asking about. */
  isCredible?(choice: Choice, samples: Sample<Choice>[]): boolean;
}

/** A cell that depends on the convention, with what it means under each choice that fits it. */
interface Sample<Choice> {
  row: number;
  cell: Cell;
  readings: Map<Choice, string>;
}

export const dateOrder: Convention<DateOrder> = {
  option: "dateOrder",
  noun: "date order",
  appliesTo: ({ kind }) => kind === "date",
  choices: dateOrders,
  labels: { dmy: "Day first", mdy: "Month first", ymd: "Year first" },
  readingsOf: looseDateReadings,
  // Nearly any 21/07/27 could be year first, but not in a column that would then span more years.
  isCredible(order, samples) {
    if (order !== "ymd") return true;
    const distinct = (yearOf: (readings: Map<DateOrder, string>) => string | undefined) =>
      new Set(samples.map(({ readings }) => yearOf(readings)?.slice(0, 4))).size;
    const otherwise = distinct((readings) => readings.get("dmy") ?? readings.get("mdy"));
    return distinct((readings) => readings.get("ymd")) <= otherwise;
  },
};

export const decimalMark: Convention<DecimalMark> = {
  option: "decimalMark",
  noun: "decimal mark",
  appliesTo: isFigure,
  choices: decimalMarks,
  labels: { point: "Decimal point", comma: "Decimal comma" },
  readingsOf: numberReadings,
};

export interface Settled<Choice> {
  byField: Map<string, Choice>;
  question: Question | null;
}

/**
 * Settles each column by what the person says now, else by its own cells, else by the columns
 * beside it, else by what was said last time. What is still open becomes a question.
 */
export function settle<Choice extends string>(
  convention: Convention<Choice>,
  rows: Row[],
  columns: Columns,
  answers: { given?: Choice; remembered?: Choice },
): Settled<Choice> {
  const evidence = [...columns].flatMap(([field, column]) => {
    if (!convention.appliesTo(column)) return [];
    const samples = samplesIn(column, rows, convention);
    return [{ field, column, samples, fitting: fittingChoices(convention, samples) }];
  });
  const allSamples = evidence.flatMap(({ samples }) => samples);
  const fittingAll = fittingChoices(convention, allSamples);

  const settled: Settled<Choice> = { byField: new Map(), question: null };
  for (const { field, column, samples, fitting } of evidence) {
    if (samples.length === 0) continue;
    const shared = fitting.filter((choice) => fittingAll.includes(choice));
    const open = shared.length > 0 ? shared : fitting;
    const doubtful = samples.find(({ readings }) => disagree(readings, open));
    const proven = doubtful ? undefined : open[0];
    const choice = answers.given ?? proven ?? open.find((one) => one === answers.remembered);

    if (choice) settled.byField.set(field, choice);
    else if (doubtful) settled.question ??= askBetween(convention, column, doubtful, open);
    else settled.question ??= askAboutMixture(convention, column, samples);
  }
  return settled;
}

function samplesIn<Choice extends string>(
  column: Column,
  rows: Row[],
  convention: Convention<Choice>,
): Sample<Choice>[] {
  const samples: Sample<Choice>[] = [];
  const seen = new Set<Cell>();
  for (const row of rows) {
    const cell = unsignedAt(row, column);
    // A number or a date that a workbook holds as such is not written in any way.
    if (typeof cell !== "string" || seen.has(cell)) continue;
    seen.add(cell);
    const readings = convention.readingsOf(cell);
    if (readings.size > 0) samples.push({ row: row.number, cell, readings });
  }
  return samples;
}

function fittingChoices<Choice extends string>(
  { choices, isCredible }: Convention<Choice>,
  samples: Sample<Choice>[],
): Choice[] {
  return choices
    .filter((choice) => samples.every(({ readings }) => readings.has(choice)))
    .filter((choice) => isCredible?.(choice, samples) ?? true);
}

function disagree<Choice>(readings: Map<Choice, string>, choices: Choice[]): boolean {
  return new Set(choices.map((choice) => readings.get(choice))).size > 1;
}

function askBetween<Choice extends string>(
  { option, noun, labels }: Convention<Choice>,
  column: Column,
  { row, cell, readings }: Sample<Choice>,
  open: Choice[],
): Question {
  const meanings = open.map((choice) => `${readings.get(choice)} (${choice})`).join(" or ");
  return {
    option,
    column: column.name,
    row,
    example: textOf(cell),
    message:
      `Row ${row}: ${quoted(cell)} in ${quoted(column.name)} could be ${meanings}, ` +
      `and nothing in the file settles it. Choose the ${noun}.`,
    choices: open.map((value) => ({ value, label: `${labels[value]}: ${readings.get(value)}` })),
  };
}

function askAboutMixture<Choice extends string>(
  { option, noun, labels, choices }: Convention<Choice>,
  column: Column,
  samples: Sample<Choice>[],
): Question {
  const used = choices.filter((choice) => samples.some(({ readings }) => readings.has(choice)));
  const misfits = used.flatMap((choice) => {
    const misfit = samples.find(({ readings }) => !readings.has(choice));
    return misfit ? [{ choice, ...misfit }] : [];
  });
  const cited = misfits.map((it) => `${quoted(it.cell)} in row ${it.row} cannot be ${it.choice}`);
  return {
    option,
    column: column.name,
    row: misfits[0]?.row ?? null,
    example: misfits[0] ? textOf(misfits[0].cell) : null,
    message:
      `${quoted(column.name)} has no one ${noun}: ${cited.join(", and ")}. ` +
      `Correct the cells, or choose the ${noun} and the rows that do not fit will be rejected.`,
    choices: used.map((value) => ({ value, label: labels[value] })),
  };
}

/**
 * Excel, opening dates in the other order from its own, turns 03/07 into the wrong date and leaves
 * 21/07 as text. That is taken to have happened where swapping them back brings the two together.
 */
export function refuseSwappedDates(rows: Row[], column: Column): void {
  const cells = rows.map((row) => ({ row: row.number, cell: cellAt(row, column) }));
  const dates = cells.flatMap(({ row, cell }) => (cell instanceof Date ? [{ row, cell }] : []));
  const swappable = dates.find(({ cell }) => cell.getUTCDate() !== cell.getUTCMonth() + 1);
  if (!swappable || dates.some(({ cell }) => cell.getUTCDate() > 12)) return;

  const texts = cells.flatMap(({ row, cell }) => {
    const readings = dateReadings(cell);
    const [day, other] = [readings.get("dmy"), readings.get("mdy")].filter(Boolean);
    return day ? [{ row, cell, time: Date.parse(day), fitsBoth: Boolean(other) }] : [];
  });
  const [text] = texts;
  if (!text || texts.some(({ fitsBoth }) => fitsBoth)) return;

  const middle = sum(texts.map(({ time }) => time)) / texts.length;
  const distance = (timeOf: (date: Date) => number) =>
    sum(dates.map(({ cell }) => Math.abs(timeOf(cell) - middle)));
  const swapped = (it: Date) =>
    Date.UTC(it.getUTCFullYear(), it.getUTCDate() - 1, it.getUTCMonth() + 1);
  if (distance(swapped) >= distance((date) => date.getTime())) return;

  const message =
    `${quoted(column.name)} mixes dates with text: row ${swappable.row} is the date ` +
    `${textOf(swappable.cell)}, and row ${text.row} is the text ${quoted(text.cell)}. Excel may have ` +
    "swapped days and months when it opened the file. Import the original, or check the dates " +
    "and enter the text as dates too.";
  throw new Refused(invalid("dates_may_be_swapped", message));
}
