import type { StatedTime } from "../../domain/time.ts";
import { type DateStyle, dateReadings, readDate } from "./dates.ts";
import { type Cell, Unreadable } from "./workbook.ts";

// People write an estimate loosely: with a remark beside it, or as a window of days or hours.

/** An estimate that is a window counts by its end, which is when the goods are sure to be there. */
export function readEstimate(cell: Cell, style: DateStyle): StatedTime | Unreadable {
  const exact = readDate(cell, style);
  if (!(exact instanceof Unreadable) || typeof cell !== "string") return exact;

  const date = dateInEstimate(cell);
  const withTime = readDate(date, style);
  // A time that is unclear does not make the day so.
  const read = withTime instanceof Unreadable ? readDate(withoutTime(date), style) : withTime;
  return read instanceof Unreadable ? exact : { ...read, raw: cell };
}

/** Only a remark that leaves the date what it is. "(ETD)" or "(cancelled)" would not. */
const remark =
  /(?<!\p{L})(t\.?b\.?[ac]|to be confirmed|subject to (change|confirmation)|(un)?confirmed|tentative|provisional|planned|expected|revised|updated|new|est(imated)?|approx|ca|circa|around|eta|voraussichtlich|(?<!\d:\d\d ?|\b\d\d? ?)[ap]m)(?!\p{L})[.:]?|[~*?]/giu;

/** "(was 15/03)" is about an older estimate. */
const formerDate = /\((was|prev|previously|orig|originally)\b[^)]*\)/i;
const weekday =
  /^((mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|mo|di|mi|do|fr|sa|so)\.?,? (?=\d)/i;

const figures = String.raw`\d{1,4}(?:[/.-]\d\d?(?:[/.-]\d{2,4})?)?\.?`;
const named = String.raw`(?:\d\d?\.?[ -]\p{L}{3,}|\p{L}{3,}\.? \d\d?)(?:,?[ -]\d{2,4})?`;

/** Each pattern matches a window, and its groups are the text of the window's end. */
const windows = [
  // "Mar 9-12" and "Mar 9-12, 2031".
  /^(\p{L}+\.? )\d\d? ?(?:[-–]|to) ?(\d\d?(?:,? \d{4})?)$/iu,
  // "9-12 Mar" and "9.-12.03.2031".
  /^\d\d?\.? ?(?:[-–]|to|bis) ?(\d\d?(?:\.? \p{L}{3,}.*|[/.]\d\d?[/.]\d{2,4}))$/iu,
  // "9 Mar - 12 Mar" and "2031-03-09 to 2031-03-12".
  new RegExp(`^(?:${figures}|${named})(?: (?:-|to|bis) | ?– ?)(${figures}|${named})$`, "iu"),
  // "3/9-3/12", "27 Feb-2 Mar" and "Feb 27-Mar 2", whose dates have no dash of their own.
  /^\d\d?[/.]\d\d?(?:[/.]\d{0,4})?-(\d\d?[/.]\d\d?(?:[/.]\d{0,4})?)$/,
  /^(?:\d\d? \p{L}{3,}|\p{L}{3,} \d\d?)-((?:\d\d? \p{L}{3,}|\p{L}{3,} \d\d?)(?:,? \d{4})?)$/u,
  // "12 Mar 08:00-12:00".
  /^(.+ )\d\d?:\d\d ?[-–] ?(\d\d?:\d\d)$/,
];

/** An estimate's text without its remark, and with only the end of its window. */
function dateInEstimate(estimate: string): string {
  const text = estimate
    .slice(0, 100)
    .replace(formerDate, "")
    .replace(remark, "")
    .replace(/(?<=\d)(st|nd|rd|th)\b/gi, "")
    .replace(/[([]\s*[)\]]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^[ ,:-]+|[ ,–-]+$/g, "")
    .replace(weekday, "");
  // "Mar 28-2" ends in a month that it does not name.
  const [, first, last] = /^\p{L}+\.? (\d\d?) ?[-–] ?(\d\d?)\b(?! \p{L})/u.exec(text) ?? [];
  if (Number(first) >= Number(last)) return text;
  const window = windows.map((pattern) => pattern.exec(text)).find(Boolean);
  return window ? window.slice(1).join("") : text;
}

function withoutTime(date: string): string {
  return date.replace(/(T|,? (at )?)\d\d?:\d\d.*$|(?<=\d{4}\S*) \d\d\.?\d\d ?(h|hrs|uhr)?$/i, "");
}

/** What a date in figures would be in each order, whether or not it is written loosely. */
export function looseDateReadings(cell: Cell) {
  const exact = dateReadings(cell);
  const mayBeLoose = exact.size === 0 && typeof cell === "string" && /\d[-/.]\d/.test(cell);
  return mayBeLoose ? dateReadings(dateInEstimate(cell)) : exact;
}
