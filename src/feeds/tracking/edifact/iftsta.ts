import type { Identifier } from "../../../domain/case/shipment.ts";
import type { StatedTime } from "../../../domain/time.ts";
import type { Eta, Place, Voyage } from "../../../domain/tracking/event.ts";
import { type Codebook, identifiers } from "../codebook.ts";
import type { Collector, Draft } from "../collector.ts";
import type { Message } from "../edi/envelope.ts";
import { firstTagged, loopsOf, type Segment, tagged, tagOf, valueAt } from "../edi/segment.ts";
import { compactTime } from "../edi/time.ts";
import { combined, returned } from "../meaning.ts";
import { asDestination, comparedTo } from "../places.ts";
import { quoted, type Warn } from "../warnings.ts";
import { iftstaCodes, plainReturns, statusesBefore2000, statusesWhenEmpty } from "./codes.ts";
import { destinationIn, furthestEta, placeIn, voyageIn } from "./route.ts";
import { qualifierOf, timeAmong } from "./time.ts";

/**
 * The facts that hold inside a message, consignment or status. An inner level overrides an outer.
 */
interface Scope {
  references: Identifier[];
  at: StatedTime | null;
  place: Place | null;
  destination: Place | null;
  eta: Eta | null;
  voyage: Voyage | null;
}

const nothingSaid: Scope = {
  references: [],
  at: null,
  place: null,
  destination: null,
  eta: null,
  voyage: null,
};

/**
 * These DTM qualifiers date a status: changed, effective, processed, event and mutually defined.
 */
const statusTimes = ["334", "7", "9", "78", "ZZZ"];
/** An actual delivery, arrival or departure. Under a leg, these are the leg's own. */
const movementTimes = ["35", "178", "186"];
const scanningPlace = "14";
const activityPlace = "175";
/** An EQD's indicator of full or empty. */
const markedEmpty = "4";
/** The fold takes this for the goods' return, unless the journey shows that they had come. */
const returnOfContainer = { milestone: "empty_returned", exception: null } as const;
/** Code lists kept by a party to the message, or agreed between the two. */
const privateAgencies = ["86", "87", "88", "89", "90", "91", "92", "ZZZ"];

/** Reads an IFTSTA: consignments (CNI), each with its statuses (STS). */
export function readIftsta(message: Message, collector: Collector): void {
  const { interchange, body, warn } = message;
  const sender = valueAt(interchange, 2) || "edifact";
  const isOldDirectory = valueAt(message.header, 2, 2).startsWith("9");
  const standard = isOldDirectory ? { ...iftstaCodes, statuses: statusesBefore2000 } : iftstaCodes;
  const codes = collector.codebook(standard, sender);
  const { head, loops: consignments } = loopsOf(body, "CNI");
  const { head: header, loops: unassigned } = loopsOf(head, "STS");
  const common = {
    format: "iftsta",
    sender,
    isTest: valueAt(interchange, 11) === "1",
    assertedAt: timeAmong(header, ["137"], warn) ?? interchangeTime(interchange, warn),
  } as const;
  const documentNumber = identifiers("other", valueAt(firstTagged(header, "BGM"), 2));

  function readStatuses(statuses: Segment[][], outer: Scope): void {
    for (const segments of statuses) {
      const status = statusOf(segments, scopeOf(segments, outer, codes, warn), codes, warn);
      const references = status.references.length > 0 ? status.references : documentNumber;
      collector.add({ ...common, ...status, references });
    }
  }

  const ofMessage = scopeOf(header, nothingSaid, codes, warn);
  readStatuses(unassigned, ofMessage);
  for (const consignment of consignments) {
    const { head: own, loops: statuses } = loopsOf(consignment, "STS");
    if (statuses.length === 0) warn(`Consignment ${quoted(valueAt(own[0], 1))} has no status.`);
    else readStatuses(statuses, scopeOf(own, ofMessage, codes, warn));
  }
}

function interchangeTime(unb: Segment | undefined, warn: Warn): StatedTime | null {
  const [date, clock] = [valueAt(unb, 4), valueAt(unb, 4, 1)];
  return date ? compactTime(date, clock, `${date} ${clock}`, warn) : null;
}

function scopeOf(segments: Segment[], outer: Scope, codes: Codebook, warn: Warn): Scope {
  const references = segments.flatMap((segment) => referencesIn(segment, codes));
  warnOfOtherContainer(outer.references, references, warn);

  const beforeLegs = loopsOf(segments, "TDT").head;
  const activity = tagged(segments, "LOC").find((loc) => qualifierOf(loc) === activityPlace);
  const ownPlace = tagOf(segments[0]) === "STS" ? firstTagged(beforeLegs, "LOC") : undefined;
  const scanPlace = tagged(beforeLegs, "LOC").find((loc) => qualifierOf(loc) === scanningPlace);
  const destination = destinationIn(segments) ?? outer.destination;
  return {
    references: outer.references.concat(references),
    at:
      timeAmong(segments, statusTimes, warn) ??
      timeAmong(beforeLegs, movementTimes, warn) ??
      outer.at,
    place: placeIn(activity ?? scanPlace ?? ownPlace) ?? outer.place,
    destination,
    eta: furthestEta(segments, destination, warn) ?? outer.eta,
    voyage: voyageIn(segments, warn) ?? outer.voyage,
  };
}

function referencesIn(segment: Segment, codes: Codebook): Identifier[] {
  switch (tagOf(segment)) {
    case "CNI":
      return identifiers("shipment", valueAt(segment, 2));
    case "RFF":
      return codes.reference(qualifierOf(segment), valueAt(segment, 1, 1));
    case "EQD":
      return qualifierOf(segment) === "CN" ? identifiers("container", valueAt(segment, 2)) : [];
    default:
      return [];
  }
}

function warnOfOtherContainer(outer: Identifier[], inner: Identifier[], warn: Warn): void {
  const own = inner.find(({ type }) => type === "container");
  if (!own) return;
  const named = outer.filter(({ type }) => type === "container");
  if (!named[0] || named.some(({ value }) => value === own.value)) return;
  warn(`The header names container ${quoted(named[0].value)}, but a status ${quoted(own.value)}.`);
}

function statusOf(segments: Segment[], scope: Scope, codes: Codebook, warn: Warn) {
  const [sts] = segments;
  const code = valueAt(sts, 2) || misplacedCode(sts, warn);
  // A number from a private list has nothing to do with the same number in the standard's.
  const listFor = (element: number) =>
    privateAgencies.includes(valueAt(sts, element, 2)) ? new Map() : undefined;
  const equipment = tagged(segments, "EQD");
  const isEmpty = equipment.length > 0 && equipment.every((eqd) => valueAt(eqd, 6) === markedEmpty);
  const meaning = codes.status(code, listFor(2) ?? (isEmpty ? statusesWhenEmpty : undefined));
  const reasons = [3, 4, 5, 6, 7].flatMap((at) => codes.reasons([valueAt(sts, at)], listFor(at)));

  const { references, at, destination, voyage } = scope;
  if (!at) warn(`Status ${quoted(code)} has no date.`);
  const ownEta = meaning?.isEta && at ? { time: at, place: asDestination(destination) } : null;
  const mayBeEmpty =
    meaning === returned &&
    plainReturns.includes(code) &&
    references.some(({ type }) => type === "container") &&
    equipment.every((eqd) => valueAt(eqd, 6) === "") &&
    valueAt(sts, 3) === "";
  return {
    ...combined(meaning, reasons),
    ...(mayBeEmpty && returnOfContainer),
    references,
    code,
    reasonCode: valueAt(sts, 3),
    certainty: meaning?.isEta ? "estimated" : "actual",
    at,
    place: comparedTo(destination, scope.place),
    eta: ownEta ?? scope.eta,
    voyage,
    text: [valueAt(sts, 2, 3), ...tagged(segments, "FTX").map(freeText)].filter(Boolean).join(" "),
  } satisfies Partial<Draft>;
}

/** Some senders put the status at the end of the category: `STS+1:BKD`, or UPS's `STS+1:D2:21`. */
function misplacedCode(sts: Segment | undefined, warn: Warn): string {
  const code = valueAt(sts, 1, 2) || valueAt(sts, 1, 1);
  if (code) warn("An STS has no status element, so its status was taken from its category.");
  return code;
}

function freeText(ftx: Segment): string {
  const lines = [0, 1, 2, 3, 4].map((component) => valueAt(ftx, 4, component));
  return lines.filter(Boolean).join(" ");
}
