import { DateTime } from "luxon";
import { isTimeZone } from "../../domain/time.ts";

const offsetsByName: Record<string, string> = {
  Z: "Z",
  UTC: "Z",
  GMT: "Z",
  WET: "+00:00",
  WEST: "+01:00",
  CET: "+01:00",
  CEST: "+02:00",
  MEZ: "+01:00",
  MESZ: "+02:00",
  EET: "+02:00",
  EEST: "+03:00",
  EST: "-05:00",
  EDT: "-04:00",
  MDT: "-06:00",
  PST: "-08:00",
  PDT: "-07:00",
  SGT: "+08:00",
  HKT: "+08:00",
  JST: "+09:00",
  KST: "+09:00",
  AEST: "+10:00",
  AEDT: "+11:00",
  AWST: "+08:00",
  NZST: "+12:00",
  NZDT: "+13:00",
  MSK: "+03:00",
  SAST: "+02:00",
  BRT: "-03:00",
  ICT: "+07:00",
  WIB: "+07:00",
  MYT: "+08:00",
  PHT: "+08:00",
};

/** Each of these names several zones. */
const unclearNames = ["AST", "BST", "CDT", "CST", "GST", "IST", "MST", "MT"];

/** A header stays all year, so "ETA (CET)" means the clock on the wall, summer time included. */
const regionsByName: Record<string, string> = {
  WET: "Europe/Lisbon",
  CET: "Europe/Paris",
  MEZ: "Europe/Paris",
  EET: "Europe/Athens",
  ET: "America/New_York",
  EST: "America/New_York",
  CT: "America/Chicago",
  PT: "America/Los_Angeles",
  PST: "America/Los_Angeles",
  NZST: "Pacific/Auckland",
};

/** "Z" or "+02:00" for a zone that is written beside a time, or undefined where it is unclear. */
export function offsetOf(zone: string): string | undefined {
  const name = zone.toUpperCase();
  const [, sign, hours = "", minutes = "00"] =
    /^(?:UTC|GMT)? ?([+-]) ?(\d\d?)(?::?(\d\d))?$/.exec(name) ?? [];
  return sign ? `${sign}${hours.padStart(2, "0")}:${minutes}` : offsetsByName[name];
}

/** The offset that a header's zone has at a local time, or undefined where the zone is unclear. */
export function headerOffsetAt(zone: string, localTime: string): string | undefined {
  const region = zone.includes("/") ? zone : regionsByName[zone.toUpperCase()];
  if (!region) return offsetOf(zone);
  const time = DateTime.fromISO(localTime, { zone: region });
  return time.isValid ? time.toFormat("ZZ") : undefined;
}

/** Outside brackets these are as likely to be words, as in "Est Arrival" and "ETA West". */
const wordLike = /^(Z|ET|CT|MT|PT|EST|WEST|WET|IST)$/i;

/** Other ways to write a zone that is in the tables above. */
const aliases: [RegExp, string][] = [
  [/\b(CET|MEZ|EET|WET|EST|PST) ?\/ ?(CEST|MESZ|EEST|WEST|EDT|PDT)\b/i, "($1)"],
  [/\b(?:US )?Eastern Time\b|(?<=\()(?:US )?Eastern(?=\))/i, "(ET)"],
  [/\b(?:US )?Pacific Time\b|(?<=\()(?:US )?Pacific(?=\))/i, "(PT)"],
  [/\b(?:UK|London) time\b/i, "(Europe/London)"],
  [/\b(?:German|Berlin|Paris|Amsterdam|Central European) time\b/i, "(CET)"],
  [/(?<=[a-z])(Utc|UTC)$/, " (UTC)"],
  // An ETA is an estimate already.
  [/(?<=\bETA )(EST|ET)$/, "($1)"],
];

const headerWords = /[a-z]+(?:\/[a-z_-]+)+|(?:(?:UTC|GMT) ?)?[+-] ?\d\d?(?::?\d\d)?|\p{L}+/giu;

/** Parts a header such as "ETA (CET)" into the zone that it names, if any, and the rest. */
export function splitZone(written: string): { zone: string | null; rest: string } {
  const header = aliases.reduce((text, [alias, name]) => text.replace(alias, name), written);
  for (const { 0: word, index } of header.matchAll(headerWords)) {
    const before = header.slice(0, index);
    if (namesZone(word, /[([][^)\]]*$/.test(before))) {
      return { zone: word, rest: before + header.slice(index + word.length) };
    }
  }
  return { zone: null, rest: written };
}

function namesZone(word: string, isBracketed: boolean): boolean {
  if (word.includes("/")) return /^[a-z]{4,}\//i.test(word) && isTimeZone(word);
  if (/^[+-]/.test(word)) return isBracketed && word.includes(":");
  const name = word.toUpperCase();
  if (wordLike.test(word) && !(isBracketed && word === name)) return false;
  return offsetOf(name) !== undefined || name in regionsByName || unclearNames.includes(name);
}
