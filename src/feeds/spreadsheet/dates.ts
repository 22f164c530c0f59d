import {
  dayMs,
  isPlaceholderDate,
  msBetween,
  type StatedTime,
  statedTime,
} from "../../domain/time.ts";
import { type DateOrder, dateOrders } from "./options.ts";
import { type Cell, textOf, Unreadable } from "./workbook.ts";
import { headerOffsetAt, offsetOf } from "./zones.ts";

export interface DateStyle {
  /** The order is null where the column has no date that depends on it. */
  order: DateOrder | null;
  countsFrom1904: boolean;
  /** The zone that the header names. */
  zone: string | null;
  /** A date that has no year takes the one that puts it near this. Without it, it needs a year. */
  near?: StatedTime;
}

/** The style of a column about which nothing is known. */
const plainStyle: DateStyle = { order: null, countsFrom1904: false, zone: null };

const clockPattern =
  /(?:T|,? (?:at )?)(\d{1,2})(?:[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m))(?: ?([ap])\.?m\.?)? ?([A-Z]{0,5} ?(?:[+-][\d:]+)?)$/i;
const yearFirstPattern = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))$/;
/** The look-aheads rule out "9-12/03" and "3/9-12", which are windows of days in March. */
const figuresPattern =
  /^(?!\d+\.?-\d+[/.]\d\d\.?$)(?!\d+\/\d+ ?- ?\d\d$)(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)\.?$/;
const serialPattern = /^\d{5}(?:[.,]\d+)?$/;

/** A date outside these years is a typing error or a system's "never", such as 9999-12-31. */
const years = { first: 1970, last: 2199 };

export function readDate(cell: Cell, style: DateStyle): StatedTime | Unreadable {
  const raw = textOf(cell);
  const { day, clock } = split(serialPattern.test(raw) ? fromSerial(raw, style) : raw);
  const date = dayOf(day, style.order) ?? dayWithNoYear(day, style);
  if (date === null) {
    const expected = style.order && figuresPattern.test(day) ? ` in ${style.order} order` : "";
    return new Unreadable(`is not a date${expected}. Write it like 2027-07-31`);
  }

  const time = clock ? timeOf(date, clock, style) : "";
  if (time instanceof Unreadable) return time;
  const stated = statedTime(`${date}${time}`, raw);
  return stated ?? new Unreadable("has no such time of day. Write it like 2027-07-31 14:30");
}

/** The first and last years of common databases. Any other far year is a slip of the hand. */
const placeholderYear =
  /(?<!\d)(0000|0001|1753|1899|1900|1901|1904|1969|2999|4712|9999)(?=(\d{4})?(?!\d))/;
/** All zeros, or Excel's first and last day numbers. */
const placeholderFigure = /^(0[-0/. ]*|1|2958465)$/;

/** The last day of 2099, and the usual placeholders as a two-digit year shows them. */
const placeholderDay =
  /^(2099-?12-?31|(3[01]\W(12|dec)|12\W3[01])\W(20)?99|0?[01]\W(0?[01]|jan)\W(00|53))$/i;

/** What a system writes where it has no date, such as 00.00.0000, 1970-01-01 or 9999-12-31. */
export function standsForNoDate(cell: Cell): boolean {
  const { day } = split(textOf(cell));
  if (placeholderFigure.test(day) || placeholderDay.test(day)) return true;
  if (placeholderYear.test(day)) {
    const isInFigures = yearFirstPattern.test(day) || figuresPattern.test(day);
    return isInFigures || namedDay(day.replace(placeholderYear, "2000")) !== null;
  }
  // Only 1 January 1970 is left, and most cells need not be read twice to rule it out.
  if (!/70|^25569/.test(day)) return false;
  return dateOrders.some((order) => {
    const date = readDate(cell, { ...plainStyle, order });
    return !(date instanceof Unreadable) && isPlaceholderDate(date);
  });
}

/** What a date in figures would be in each order where it exists. Empty for any other cell. */
export function dateReadings(cell: Cell): Map<DateOrder, string> {
  const readings = new Map<DateOrder, string>();
  const { day } = split(textOf(cell));
  if (!figuresPattern.test(day) || standsForNoDate(cell)) return readings;
  for (const order of dateOrders) {
    const date = dayOf(day, order);
    if (date) readings.set(order, date);
  }
  return readings;
}

function split(raw: string): { day: string; clock: RegExpExecArray | null } {
  const text = raw.slice(0, 100).normalize("NFKC").replace(/\s+/g, " ");
  const clock = clockPattern.exec(text);
  return { day: text.slice(0, clock?.index).trim(), clock };
}

function fromSerial(serial: string, style: DateStyle): string {
  const dayZero = style.countsFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  return textOf(new Date(dayZero + Number(serial.replace(",", ".")) * dayMs));
}

function dayOf(text: string, order: DateOrder | null): string | null {
  const [year, month, day] = yearFirstPattern.exec(text)?.slice(1).filter(Boolean) ?? [];
  if (year) return calendarDate(year, month, day);

  const [, first, second, third] = figuresPattern.exec(text) ?? [];
  if (!first) return namedDay(text);
  if (order === "dmy") return calendarDate(third, second, first);
  if (order === "mdy") return calendarDate(third, first, second);
  return order === "ymd" ? calendarDate(first, second, third) : null;
}

/** "9 Mar 12", "Mar-09-12" and "Mar 9, 12" end in a year, where "Mar 9-12" and "9-12 Mar" do not. */
const twoDigitYearPattern = /\d\P{N}*\p{L}\P{N}*\d|\p{L}([-/.])\d+\1\d|\p{L}\.? \d+,? '?\d/u;

/** Reads "2-Jun-06", "03JUL27", "Saturday, July 3rd, 2027", "3. März 2027". */
function namedDay(text: string): string | null {
  const plain = text
    .toLowerCase()
    .replace(/(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*/g, "");
  const [name = "", ...otherWords] = plain.match(/\p{L}+/gu) ?? [];
  const [first, second, ...otherFigures] = plain.match(/\d+/g) ?? [];
  const month = monthsByName().get(name);
  if (!month || otherWords.length > 0 || otherFigures.length > 0) return null;
  if (second?.length === 2 && first?.length !== 4 && !twoDigitYearPattern.test(plain)) return null;
  return first?.length === 4
    ? calendarDate(first, month, second)
    : calendarDate(second, month, first);
}

/** Further than this from the date beside it, another year is as likely. */
const nearDaysMax = 120;

/** Reads "22-Jan" or "22/01", where only one year and one order put it near the date beside it. */
function dayWithNoYear(text: string, { near, order }: DateStyle): string | null {
  const figures = text.match(/\d+/g) ?? [];
  if (!near || figures.some((figure) => figure.length > 2)) return null;
  const isInFigures = /^\d\d?[/.]\d\d?\.?$/.test(text);
  if (!isInFigures && figures.length !== 1) return null;

  const orders: DateOrder[] = order ? [order] : ["dmy", "mdy"];
  const nearDay = near.iso.slice(0, 10);
  const days = [-1, 0, 1]
    .map((step) => Number(nearDay.slice(0, 4)) + step)
    .flatMap((year) => orders.map((it) => dayOf(`${text.replace(/\.$/, "")} ${year}`, it)))
    .filter((day) => day && Math.abs(msBetween(nearDay, day)) <= nearDaysMax * dayMs);
  const [day = null, ...others] = new Set(days);
  // "Jul-27" is as likely to be a month of 2027.
  const couldBeMonth = day && /^\D/.test(text) && figures[0] === day.slice(2, 4);
  return others.length > 0 || couldBeMonth ? null : day;
}

let months: Map<string, string> | undefined;

function monthsByName(): Map<string, string> {
  months ??= new Map(
    ["pt", "nl", "it", "es", "fr", "de", "en-GB", "en"].flatMap((locale) =>
      (["long", "short"] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(locale, { month, timeZone: "UTC" });
        return Array.from({ length: 12 }, (_, index) => {
          const name = format.format(Date.UTC(2000, index)).toLowerCase().replace(".", "");
          return [name, String(index + 1)] as const;
        });
      }),
    ),
  );
  return months;
}

function calendarDate(year = "", month = "", day = ""): string | null {
  const century = Number(year) < 70 ? "20" : "19";
  const fullYear = Number(year.length === 2 ? `${century}${year}` : year);
  if (fullYear < years.first || fullYear > years.last) return null;
  return statedTime(`${fullYear}-${twoDigits(month)}-${twoDigits(day)}`)?.iso ?? null;
}

/** Gives "T14:30:00+02:00", or "" for a bare midnight, which is how spreadsheets write a date. */
function timeOf(date: string, clock: RegExpExecArray, style: DateStyle): string | Unreadable {
  const [written, figure, minute = "00", second = "00", half, zone = ""] = clock;
  let hour = Number(figure);
  if (half && hour <= 12) hour = (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0);

  const time = `T${twoDigits(hour)}:${minute}:${second}`;
  if (zone === "" && time === "T00:00:00") return "";
  if (isWindowOfHours(written)) {
    return new Unreadable("could be a window of hours or a time with its offset. Give one time");
  }

  const named = zone || style.zone;
  if (!named) return time;
  const offset = zone ? offsetOf(zone) : headerOffsetAt(named, `${date}${time}`);
  if (offset) return `${time}${offset}`;
  return new Unreadable(`is in the zone ${named}, which is unclear. Write an offset like UTC+2`);
}

/** "08:00-12:00" ends later than it starts, and has neither the "T" nor the seconds of ISO 8601. */
function isWindowOfHours(clock: string): boolean {
  const [, from, to] = /^[^T\d]*(\d\d?):\d\d-(\d\d?):\d\d$/.exec(clock) ?? [];
  return Number(to) > Number(from);
}

function twoDigits(figure: string | number): string {
  return String(figure).padStart(2, "0");
}

/** Whether a cell is a date in some order, before the order is settled. */
export function mayBeDate(cell: Cell): boolean {
  const read = readDate(cell, plainStyle);
  return cell instanceof Date || !(read instanceof Unreadable) || dateReadings(cell).size > 0;
}
