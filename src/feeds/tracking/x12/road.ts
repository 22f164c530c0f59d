import type { Identifier } from "../../../domain/case/shipment.ts";
import type { Place } from "../../../domain/tracking/event.ts";
import { type Codebook, identifiers } from "../codebook.ts";
import { firstTagged, loopsOf, type Segment, tagged, tagOf, valueAt } from "../edi/segment.ts";
import { trackingLimits } from "../limits.ts";
import { combined } from "../meaning.ts";
import type { Meaning } from "../options.ts";
import { asDestination, placeOf } from "../places.ts";
import { quoted } from "../warnings.ts";
import { ladingExceptions, oceanCodes, roadCodes } from "./codes.ts";
import { containerOf, type TransactionSet } from "./set.ts";
import { x12Time } from "./time.ts";

/** The references and place that a loop and its outer loops give to each status inside it. */
interface Scope {
  references: Identifier[];
  faults: Meaning[];
  notes: string;
  destination: Place | null;
}

const statusTags = ["AT7", "Q5"];
const consigneeRoles = ["CN", "ST"];
const terminalEstimates = ["B6", "C1"];

/** Reads a 214. Its LX loops are stops or scans, and a CD3 loop inside one is a carton. */
export function readRoadStatus(set: TransactionSet): void {
  const codes = set.collector.codebook(roadCodes, set.common.sender);
  const { own, inner: stops } = nested(set.body, "LX");
  const empty = { references: [], faults: [], notes: "", destination: null };
  const shipment = scopeOf(own, empty, codes);

  readStatuses(own, shipment, codes, set);
  for (const stop of stops) {
    const { own: ofStop, inner: cartons } = nested(stop, "CD3");
    const scope = scopeOf(ofStop, shipment, codes);
    readStatuses(ofStop, scope, codes, set);
    for (const carton of cartons) readStatuses(carton, scopeOf(carton, scope, codes), codes, set);
  }
  readEstimatedDelivery(own, shipment, set);
}

/** An inner loop with no AT7 of its own only adds detail to the loop around it. */
function nested(segments: Segment[], tag: string) {
  const { head, loops } = loopsOf(segments, tag);
  const details = loops.filter((loop) => tagged(loop, ...statusTags).length === 0).flat();
  const hasStatus = (loop: Segment[]) => tagged(loop, ...statusTags).some(isStatus);
  return { own: [...head, ...details], inner: loops.filter(hasStatus) };
}

/** An AT7 with no status code is an appointment. */
function isStatus(segment: Segment | undefined): boolean {
  return valueAt(segment, 1) !== "";
}

function scopeOf(segments: Segment[], outer: Scope, codes: Codebook): Scope {
  const faultCodes = tagged(segments, "Q7").map((q7) => valueAt(q7, 1));
  const remarks = tagged(segments, "K1").flatMap((k1) => [valueAt(k1, 1), valueAt(k1, 2)]);
  const address = firstTagged(consigneeOf(segments), "N4");
  return {
    references: outer.references.concat(segments.flatMap((each) => referencesIn(each, codes))),
    faults: [...new Set([...outer.faults, ...codes.reasons(faultCodes, ladingExceptions)])],
    notes: [outer.notes, ...remarks]
      .filter(Boolean)
      .join(" ")
      .slice(0, trackingLimits.textLengthMax + 1),
    destination: placeOf([valueAt(address, 1), valueAt(address, 2)]) ?? outer.destination,
  };
}

function consigneeOf(segments: Segment[]): Segment[] {
  const parties = loopsOf(segments, "N1").loops;
  return parties.findLast(([n1]) => consigneeRoles.includes(valueAt(n1, 1))) ?? [];
}

function referencesIn(segment: Segment, codes: Codebook): Identifier[] {
  const value = (element: number) => valueAt(segment, element);
  switch (tagOf(segment)) {
    case "B10":
      return [...identifiers("carrier_reference", value(1)), ...identifiers("shipment", value(2))];
    case "L11":
      return codes.reference(value(2), value(1));
    case "N9":
    case "REF":
      return codes.reference(value(1), value(2));
    case "MAN":
      return identifiers(value(1) === "CP" ? "tracking_number" : "other", value(2));
    case "PRF":
    case "SPO":
      return identifiers("purchase_order", value(1));
    case "OID":
      return [...identifiers("other", value(1)), ...identifiers("purchase_order", value(2))];
    case "MS2":
      // This equipment is usually a trailer, whose number says nothing of what is in it.
      return containerOf(value(1), value(2), value(4)).filter(isIsoContainer);
    default:
      return [];
  }
}

function isIsoContainer({ value }: Identifier): boolean {
  return /^[A-Z]{3}U\d{7}$/.test(value);
}

function readStatuses(segments: Segment[], scope: Scope, codes: Codebook, set: TransactionSet) {
  const { head, loops } = loopsOf(segments, ...statusTags);
  const earlyPlace = firstTagged(head, "MS1");
  for (const loop of loops.filter(([first]) => isStatus(first))) {
    const { code, reasonCode, meaning, at, place } =
      tagOf(loop[0]) === "AT7"
        ? statusOfAt7(loop[0], firstTagged(loop, "MS1") ?? earlyPlace, codes, set)
        : statusOfQ5(loop[0], codes, set);
    if (!at) set.warn(`Status ${quoted(code)} has no date.`);
    set.collector.add({
      references: scope.references,
      code,
      reasonCode,
      certainty: meaning?.isEta || terminalEstimates.includes(code) ? "estimated" : "actual",
      at,
      place,
      eta: meaning?.isEta && at ? { time: at, place: asDestination(scope.destination) } : null,
      text: scope.notes,
      ...set.common,
      ...combined(meaning, [...codes.reasons([reasonCode]), ...scope.faults]),
    });
  }
}

type Found = Segment | undefined;

function statusOfAt7(at7: Found, ms1: Found, codes: Codebook, { warn }: TransactionSet) {
  return {
    code: valueAt(at7, 1),
    reasonCode: valueAt(at7, 2),
    meaning: codes.status(valueAt(at7, 1)),
    at: x12Time(at7, [5, 6, 7], warn),
    place: placeOf([valueAt(ms1, 1), valueAt(ms1, 2) || valueAt(ms1, 3)]),
  };
}

/** Before version 4010 a status was a Q5, coded from the same list as a 315's. */
function statusOfQ5(q5: Found, codes: Codebook, { warn }: TransactionSet) {
  return {
    code: valueAt(q5, 1),
    reasonCode: valueAt(q5, 5),
    meaning: codes.status(valueAt(q5, 1), oceanCodes.statuses),
    at: x12Time(q5, [2, 3, 4], warn),
    place: placeOf([valueAt(q5, 6), valueAt(q5, 7)]),
  };
}

/** Some carriers date the delivery under the consignee's name, and send no status for it. */
function readEstimatedDelivery(header: Segment[], scope: Scope, set: TransactionSet): void {
  const g62 = tagged(consigneeOf(header), "G62").find((each) => valueAt(each, 1) === "17");
  const time = x12Time(g62, [2, 4, 5], set.warn);
  if (!time) return;
  set.collector.add({
    ...set.common,
    role: "summary",
    references: scope.references,
    code: "G62",
    milestone: "notice",
    eta: { time, place: asDestination(scope.destination) },
  });
}
