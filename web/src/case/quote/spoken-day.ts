import { dayMs } from "../../ui/format.ts";

// biome-ignore format: a calendar reads best on few lines
const months = [
  "january", "february", "march", "april", "may", "june",
  "july", "august", "september", "october", "november", "december",
];
const weekdays = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

const isoOf = (epochMs: number) => new Date(epochMs).toISOString().slice(0, 10);

/**
 * A day as it is said on the phone: "fri", "+3", "14", "14 mar", or in full as "2027-03-14". It is
 * always the next such day. Null for anything else: "3/4" is two days, and neither is guessed.
 */
export function spokenDay(typed: string, today: string): string | null {
  const text = typed.trim().toLowerCase();
  const start = Date.parse(today);

  if (/^\d{4}-\d\d-\d\d$/.test(text)) {
    return !Number.isNaN(Date.parse(text)) && isoOf(Date.parse(text)) === text ? text : null;
  }
  if (/^\+\d{1,3}$/.test(text)) return isoOf(start + Number(text) * dayMs);
  if (text === "today") return today;
  if (placeOf(text, ["tomorrow"]) === 0) return isoOf(start + dayMs);

  const coming = Array.from({ length: 366 }, (_, days) => new Date(start + days * dayMs));
  const weekday = placeOf(text, weekdays);
  const match =
    weekday === -1
      ? coming.find((day) => isNamed(day, text))
      : coming.slice(1).find((day) => day.getUTCDay() === weekday);
  return match ? isoOf(match.getTime()) : null;
}

/** A day or a month is recognised by its first three letters. */
function placeOf(word: string, names: string[]): number {
  return word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word));
}

function isNamed(day: Date, text: string): boolean {
  const dayFirst = text.replace(/^([a-z]+) *(\d+)$/, "$2 $1");
  const [, date, month] = /^(\d\d?) *([a-z]+)?$/.exec(dayFirst) ?? [];
  const isInMonth = month === undefined || placeOf(month, months) === day.getUTCMonth();
  return Number(date) === day.getUTCDate() && isInMonth;
}
