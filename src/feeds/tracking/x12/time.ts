import { DateTime, FixedOffsetZone } from "luxon";
import type { StatedTime } from "../../../domain/time.ts";
import { type Segment, valueAt } from "../edi/segment.ts";
import { compactTime, inZone } from "../edi/time.ts";
import type { Warn } from "../warnings.ts";

/** A zone's code is one of these letters, then S for standard, D for daylight or T for either. */
const regions = new Map([
  ["N", { zone: "America/St_Johns", standardHours: -3.5 }],
  ["T", { zone: "America/Halifax", standardHours: -4 }],
  ["E", { zone: "America/New_York", standardHours: -5 }],
  ["C", { zone: "America/Chicago", standardHours: -6 }],
  ["M", { zone: "America/Denver", standardHours: -7 }],
  ["P", { zone: "America/Los_Angeles", standardHours: -8 }],
  ["A", { zone: "America/Anchorage", standardHours: -9 }],
  ["H", { zone: "Pacific/Honolulu", standardHours: -10 }],
]);

/** Reads a date, a time and a zone from these elements of a segment. */
export function x12Time(
  segment: Segment | undefined,
  elements: [date: number, clock: number, zone?: number],
  warn: Warn,
): StatedTime | null {
  const parts = elements.map((at) => (at === undefined ? "" : valueAt(segment, at)));
  const [date = "", clock = "", zone = ""] = parts;
  if (date === "" && clock === "") return null;

  const time = compactTime(date, clock, parts.join(" ").trim(), warn);
  if (time?.precision !== "time" || zone === "" || zone === "LT") return time;
  return inZone(time, offsetOf(zone.toUpperCase(), time), warn);
}

function offsetOf(code: string, time: StatedTime): string | undefined {
  if (["UT", "GM", "UTC", "GMT"].includes(code)) return "Z";
  if (/^(0[1-9]|1\d|2[0-4])$/.test(code)) {
    const number = Number(code);
    return fixedOffset(number <= 12 ? number : number - 25);
  }

  const [, letter = "", season] = /^(.)(?:([SD])T?|T)$/.exec(code) ?? [];
  const region = regions.get(letter);
  if (!region) return undefined;
  if (season) return fixedOffset(region.standardHours + (season === "D" ? 1 : 0));
  return DateTime.fromISO(time.iso, { zone: region.zone }).toFormat("ZZ");
}

function fixedOffset(hours: number): string {
  return FixedOffsetZone.instance(hours * 60).formatOffset(0, "short");
}
