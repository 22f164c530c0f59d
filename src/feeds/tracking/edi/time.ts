import { type StatedTime, statedTime } from "../../../domain/time.ts";
import { clipped, quoted, type Warn } from "../warnings.ts";

/** Reads CCYYMMDD or YYMMDD, and HHMM with optional seconds. A bad time still leaves the day. */
export function compactTime(date: string, clock: string, raw: string, warn: Warn) {
  const [, century = "20", year, month, day] = /^(\d\d)?(\d\d)(\d\d)(\d\d)$/.exec(date) ?? [];
  const wholeDay = statedTime(`${century}${year}-${month}-${day}`, clipped(raw));
  if (!wholeDay) {
    warn(`${quoted(raw)} is not a date, and was left out.`);
    return null;
  }
  if (clock === "") return wholeDay;

  const withinDay = /^240{2,6}$/.test(clock) ? "235959" : clock;
  const [, hour, minute, second = "00"] = /^(\d\d)(\d\d)(?:(\d\d)\d{0,2})?$/.exec(withinDay) ?? [];
  const time = statedTime(`${wholeDay.iso}T${hour}:${minute}:${second}`, wholeDay.raw);
  if (!time) warn(`${quoted(raw)} has no readable time of day, so only its date was kept.`);
  return time ?? wholeDay;
}

/** `offset` is as ISO 8601 writes it, or undefined where the zone's code was not understood. */
export function inZone(time: StatedTime, offset: string | undefined, warn: Warn): StatedTime {
  const zoned = offset === undefined ? null : statedTime(`${time.iso}${offset}`, time.raw);
  if (!zoned) warn(`${quoted(time.raw)} has an unknown zone, and was read as local time.`);
  return zoned ?? time;
}
