// Each sender words an ETA's header in its own way, so it is read by its words and not from a list.

import { splitZone } from "../spreadsheet/zones.ts";

export interface EtaHeader {
  age?: "revised" | "original";
  /** An `origin` is any place before the port of discharge. */
  place?: "door" | "port" | "origin";
  /** A word that is not known may be a town, as in "ETA Hamburg", or make it no date at all. */
  hasOtherWords: boolean;
}

const wordLists = {
  revised: `revised rev current curr latest updated upd new now amended live neu neue
    aktuell aktuelle nouvelle nueva`,
  original: "original orig initial first booked planned baseline old previous prev prior alt alte",
  door: "final door warehouse whs dc site consignee delivery",
  port: "pod port discharge airport vessel",
  origin: "pol origin loading pickup ts transshipment transhipment",
  plain: `eta ata arrival estimated est expected predicted date dt time local lt in at to of
    destination dest carrier dd mm yy yyyy`,
};

type Sense = keyof typeof wordLists;

const senses = new Map(
  Object.entries(wordLists).flatMap(([sense, words]) =>
    words.split(/\s+/).map((word) => [word, sense as Sense] as const),
  ),
);

const saysWhenUpdated = /^eta (last update|updated? (at|date|time|on)\b)/;

/** What a header says of its ETA, or undefined where it names none. */
export function readEtaHeader(header: string): EtaHeader | undefined {
  const spaced = header
    .slice(0, 200)
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .replace(/\bE\.T\.A\b/i, "ETA")
    .replace(/\bT\/S\b/i, "TS");
  const words: string[] =
    splitZone(spaced)
      .rest.toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const has = (sense: Sense) => words.some((word) => senses.get(word) === sense);
  const says = (pattern: RegExp) => words.some((word) => pattern.test(word));

  // A bare "Arrival" may have happened, and a "Revised delivery date" may be a new promise.
  const isEstimate = has("revised") || says(/^(est|estimated|expected|predicted)$/);
  if (!says(/^eta$/) && !(says(/^arrival$/) && isEstimate)) return undefined;
  if (saysWhenUpdated.test(words.join(" "))) return undefined;

  return {
    age: (["original", "revised"] as const).find(has),
    place: (["origin", "port", "door"] as const).find(has),
    hasOtherWords: words.some((word) => !senses.has(word)),
  };
}

/** Neither a first estimate nor one for a place before the port of discharge can be the ETA. */
export function mayNameEta(header: string): boolean {
  const eta = readEtaHeader(header);
  return eta !== undefined && eta.place !== "origin" && eta.age !== "original";
}

/** The listed header that means the same, null where none may be taken for it, else undefined. */
export function listedEtaHeader(header: string): string | null | undefined {
  const eta = readEtaHeader(header);
  if (eta?.place === "origin") return null;
  if (!eta || eta.hasOtherWords) return undefined;

  const { age, place } = eta;
  if (age === "original") return place === "port" ? "original eta pod" : "previous eta";
  if (age === "revised") return place === "port" ? "revised eta pod" : "revised eta";
  // A column of times stands beside the one of days, and must not take its place.
  if (/^eta\W*time$/i.test(header)) return undefined;
  if (!place) return "estimated time of arrival";
  return place === "port" ? "eta pod" : "final eta";
}
