import type { StatedTime } from "../../../domain/time.ts";
import { type Segment, valueAt } from "../edi/segment.ts";
import { compactTime, inZone } from "../edi/time.ts";
import { quoted, type Warn } from "../warnings.ts";

/** Element 2379: how many digits each format has, and how many of them are the date. */
const formats = new Map([
  ["101", { digits: 6, ofDate: 6 }],
  ["102", { digits: 8, ofDate: 8 }],
  ["201", { digits: 10, ofDate: 6 }],
  ["202", { digits: 12, ofDate: 6 }],
  ["203", { digits: 12, ofDate: 8 }],
  ["204", { digits: 14, ofDate: 8 }],
  ["205", { digits: 12, ofDate: 8 }],
  ["301", { digits: 10, ofDate: 6 }],
  ["302", { digits: 12, ofDate: 6 }],
  ["303", { digits: 12, ofDate: 8 }],
  ["304", { digits: 14, ofDate: 8 }],
]);

/** These formats give a period, as two values of CCYYMMDD or of CCYYMMDDHHMM. */
const periodFormats = ["718", "719"];

/** These names mean one offset the world over. "CST" is left out because it means three. */
const namedZones = new Map([
  ["Z", "Z"],
  ["UTC", "Z"],
  ["GMT", "Z"],
  ["CET", "+01:00"],
  ["CEST", "+02:00"],
]);

export function qualifierOf(segment: Segment | undefined): string {
  return valueAt(segment, 1);
}

/** A period counts as its end. Where a value contradicts its format code, its length decides. */
export function dtmTime(dtm: Segment | undefined, warn: Warn): StatedTime | null {
  const raw = valueAt(dtm, 1, 1);
  if (raw === "") return null;
  const code = valueAt(dtm, 1, 2);
  const value = periodFormats.includes(code) ? raw.slice(Math.ceil(raw.length / 2)) : raw;
  const [, digits = "", zone = ""] = /^(\d{6,14}) ?([A-Z]{1,4}|[+-]\d{1,4})?$/.exec(value) ?? [];

  const format = formats.get(code);
  const fits = format?.digits === digits.length;
  const ofDate = fits ? format.ofDate : 8;
  const date = digits.length >= ofDate ? digits.slice(0, ofDate) : "";
  const time = compactTime(date, digits.slice(ofDate), raw, warn);
  if (time && format && !fits) {
    warn(
      `${quoted(raw)} is not in the format ${code} that it declares, and was read by its length.`,
    );
  }
  if (time?.precision !== "time" || zone === "") return time;
  return inZone(time, offsetOf(zone), warn);
}

function offsetOf(zone: string): string | undefined {
  const [, sign, hours = "", minutes = "00"] = /^([+-])(\d\d?)(\d\d)?$/.exec(zone) ?? [];
  return sign ? `${sign}${hours.padStart(2, "0")}:${minutes}` : namedZones.get(zone);
}

/** Reads the DTM of the first qualifier that the segments have one for. */
export function timeAmong(segments: Segment[], qualifiers: string[], warn: Warn) {
  const dated = (qualifier: string) =>
    segments.find((each) => valueAt(each, 0) === "DTM" && qualifierOf(each) === qualifier);
  return dtmTime(qualifiers.map(dated).find(Boolean), warn);
}
