import { DateTime } from "luxon";
import { type StatedTime, statedTime } from "../../domain/time.ts";

const r = String.raw;

const months = [
  "jan(?:uary?)?|janner|ene(?:ro)?",
  "feb(?:ruary?|rero)?",
  "mar(?:ch|zo?)?|maerz|mrz",
  "apr(?:il)?|abr(?:il)?",
  "mayo?|mai",
  "jun(?:e|io?)?",
  "jul(?:y|io?)?",
  "aug(?:ust)?|agosto",
  "sep(?:t|tember|tiembre)?",
  "o[ck]t(?:ober|ubre)?",
  "nov(?:ember|iembre)?",
  "de[cz](?:ember)?|dic(?:iembre)?",
];

/** Short forms that are also words, such as "so" and "mar", count only before a date. */
const weekdays = [
  ["monday|montag|lunes|mon", "mo|lun"],
  ["tuesday|dienstag|martes|tues?", "di"],
  ["wednesday|mittwoch|miercoles|wed", "mi|mie"],
  ["thursday|donnerstag|jueves|thu(?:rs?)?", "do|jue"],
  ["friday|freitag|viernes|fri", "fr|vie"],
  ["saturday|samstag|sabado", "sat|sa|sab"],
  ["sunday|sonntag|domingo", "sun|so|dom"],
];

const daysAhead = [
  "today|tonight|heute|hoy",
  "tomorrow|(?<!guten |am |tag |woch )morgen|(?<!la |esta )manana",
  "day after tomorrow|ue?bermorgen|pasado manana",
];

const month = `(?:${months.join("|")})(?![a-z])`;
const day = r`(?:3[01]|[12]\d|0?[1-9])`;
const ordinal = r`(?:st|nd|rd|th|\.|o)?`;
const year = r`20[2-9]\d(?![.,]?\d| ?(?:usd|eur|€|kg)(?! ?\d))`;

const dayForms = [
  r`(?<iso>20\d\d[-/.]\d\d[-/.]\d\d)(?:t(?=\d))?`,
  r`(?<dayBefore>${day})${ordinal}(?: de | of |[ /-])?(?<monthAfter>${month})(?:\.?(?:,? (?:del? )?|[/-])?(?<yearAfter>${year})|[/-]?(?<shortYear>[23]\d)(?![\d:]))?`,
  r`(?<monthBefore>${month})\.?[ -]?(?:the )?(?<dayAfter>${day})(?:st|nd|rd|th)?(?![.,:]?\d)(?:,? (?<yearLast>${year}))?`,
  r`(?<first>${day})(?<mark>[./-])(?<second>${day})\k<mark>(?<year>20\d\d|[23]\d)(?![.,]?\d)`,
  r`(?<=(?:bis|am|zum|den|eta|etd|[a-z]{2}ung|kunft|flug|tag|woch|mo|di|mi|do|fr|sa)[.,:]{0,2} {1,3})(?<dottedDay>${day})\.(?<dottedMonth>1[0-2]|0?[1-9])\.(?![\d-])`,
  r`(?<slashFirst>${day})/(?<slashSecond>${day})(?![.,/]?\d| ?(?:days|dias|tage))`,
];

export const dayPattern = [
  r`(?<![\da-z]|\d[.,/:]|[a-z]-)(?:(?<weekday>${weekdays.flat().join("|")})[.,]{0,2} (?:the |den |dem )?)?(?:${dayForms.join("|")})`,
  r`(?<![a-z])(?<relative>${daysAhead.toReversed().join("|")})(?![a-z])`,
  r`(?<![a-z])(?<weekdayAlone>${weekdays.map(([long]) => long).join("|")})(?![a-z])(?:,? (?:the |den )?(?<dayAlone>${day})(?:st|nd|rd|th)?(?![.:]?\d| ?(?:[ap]\.?m|uhr|h)))?`,
  r`(?<=(?:on|by|until|till|eta) the )(?<dayOfMonth>${day})(?:st|nd|rd|th)(?! of| ?[a-z]{0,9} floor)`,
].join("|");

const offsets: Record<string, string> = {
  z: "Z",
  utc: "Z",
  gmt: "Z",
  cet: "+01:00",
  mez: "+01:00",
  cest: "+02:00",
  mesz: "+02:00",
  est: "-05:00",
  edt: "-04:00",
  cdt: "-05:00",
  pst: "-08:00",
  pdt: "-07:00",
  hkt: "+08:00",
  sgt: "+08:00",
  jst: "+09:00",
};

/** Zones that have several meanings, or whose offset goes with the season. */
const unclearZone = "cst|ist|bst|mst|et|ct|pt|(?!local)[a-z]{2,12} (?:time|zeit)|hora de [a-z]+";

export const clockPattern =
  r`(?<![\da-z]|\d[.,:])(?:(?<hour>2[0-3]|[01]?\d)(?::(?<minute>[0-5]\d)(?::\d\d)?|(?:[.h](?<dotted>[0-5]\d))?(?= ?(?:[ap]\.?m|uhr)(?![a-z]))|(?<=las \d\d?))(?!\d)` +
  r`(?: ?(?<half>[ap])\.?m(?![a-z])\.?| ?(?:uhr|hrs?|h|horas)(?![a-z]))?|(?<noon>noon|midday|mediodia))` +
  r`(?: ?\(?(?<zone>${Object.keys(offsets).join("|")}|${unclearZone})(?![a-z]))?(?:(?<sign>[+-])(?<shift>\d\d?(?::\d\d)?))?`;

type Parts = Record<string, string | undefined>;

export interface Calendar {
  /** The day that the message was written, as a bare date. */
  today: string;
  /** False for a forwarded message, whose "tomorrow" may be long past. */
  isTodaySure: boolean;
  order: "day_first" | "month_first" | null;
}

const positionIn = (patterns: string[], word: string) =>
  patterns.findIndex((pattern) => new RegExp(`^(?:${pattern})$`).test(word));

const weekdayNumber = (word: string) =>
  positionIn(
    weekdays.map((forms) => forms.join("|")),
    word,
  ) + 1;

/** The order that a date such as 25/01 shows. */
export function orderShownBy(parts: Parts): Calendar["order"] {
  if (Number(parts.first ?? parts.slashFirst) > 12) return "day_first";
  return Number(parts.second ?? parts.slashSecond) > 12 ? "month_first" : null;
}

/** Every day that the words can mean. */
function readingsOf(parts: Parts, calendar: Calendar): DateTime[] {
  const today = DateTime.fromISO(calendar.today, { zone: "utc" });
  if (parts.iso) return [DateTime.fromISO(parts.iso.replace(/\D/g, "-"), { zone: "utc" })];

  if (parts.dayOfMonth) {
    const coming = Array.from({ length: 28 }, (_, days) => today.plus({ days }));
    return coming.filter(({ day }) => calendar.isTodaySure && day === Number(parts.dayOfMonth));
  }
  if (parts.relative || parts.weekdayAlone) {
    if (!calendar.isTodaySure) return [];
    if (parts.relative) return [today.plus({ days: positionIn(daysAhead, parts.relative) })];
    const days = (weekdayNumber(parts.weekdayAlone ?? "") - today.weekday + 7) % 7;
    if (!parts.dayAlone) return days === 0 ? [] : [today.plus({ days })];
    const coming = [0, 1, 2, 3].map((weeks) => today.plus({ days, weeks }));
    return coming.filter(({ day }) => day === Number(parts.dayAlone));
  }

  const written = parts.year ?? parts.yearAfter ?? parts.yearLast ?? parts.shortYear;
  const on = (dayOfMonth: number, monthOfYear: number) => {
    if (written) return DateTime.utc(2000 + (Number(written) % 100), monthOfYear, dayOfMonth);
    const earliest = today.minus({ months: 2 });
    const date = DateTime.utc(earliest.year, monthOfYear, dayOfMonth);
    return date >= earliest ? date : DateTime.utc(earliest.year + 1, monthOfYear, dayOfMonth);
  };

  const name = parts.monthAfter ?? parts.monthBefore;
  if (name) return [on(Number(parts.dayBefore ?? parts.dayAfter), positionIn(months, name) + 1)];
  if (parts.dottedDay) return [on(Number(parts.dottedDay), Number(parts.dottedMonth))];

  const first = Number(parts.first ?? parts.slashFirst);
  const second = Number(parts.second ?? parts.slashSecond);
  const order = orderShownBy(parts) ?? (parts.mark === "." ? "day_first" : calendar.order);
  if (order === "month_first") return [on(second, first)];
  if (order === "day_first" || first === second) return [on(first, second)];
  return [on(first, second), on(second, first)].filter((date) => date >= today);
}

/** "2027-01-08". Null where the words can mean two days, or name the wrong day of the week. */
export function dayOf(parts: Parts, calendar: Calendar): string | null {
  const readings = readingsOf(parts, calendar).filter(
    (date) => date.isValid && (!parts.weekday || date.weekday === weekdayNumber(parts.weekday)),
  );
  return readings.length === 1 ? (readings[0]?.toISODate() ?? null) : null;
}

function offsetOf({ zone, sign, shift }: Parts): string | undefined {
  if (shift === undefined) return zone === undefined ? "" : offsets[zone];
  // "14:00-16:00" is a span of hours, and no offset is as large.
  const isOffset = zone ? offsets[zone] === "Z" : sign === "+";
  const [hours = "", minutes = "00"] = shift.split(":");
  return isOffset ? `${sign}${hours.padStart(2, "0")}:${minutes}` : undefined;
}

/** A day at a time of day. Null where the zone is not clear. */
export function timeOn(date: string, clock: Parts, raw: string): StatedTime | null {
  const offset = offsetOf(clock);
  if (offset === undefined) return null;
  const written = clock.noon ? 12 : Number(clock.hour);
  const hour = clock.half ? (written % 12) + (clock.half === "p" ? 12 : 0) : written;
  const minute = clock.minute ?? clock.dotted ?? "00";
  return statedTime(`${date}T${String(hour).padStart(2, "0")}:${minute}${offset}`, raw);
}
