import type { Identifier } from "../../../domain/case/shipment.ts";
import type { StatedTime } from "../../../domain/time.ts";
import type { Eta, Place, Voyage } from "../../../domain/tracking/event.ts";
import type { Codebook } from "../codebook.ts";
import { firstTagged, loopsOf, type Segment, tagged, valueAt } from "../edi/segment.ts";
import { combined } from "../meaning.ts";
import { asDestination, comparedTo, etaPlace, placeOf } from "../places.ts";
import { quoted, type Warn } from "../warnings.ts";
import { oceanCodes, oceanStatusesWhenEmpty } from "./codes.ts";
import { containerOf, type TransactionSet } from "./set.ts";
import { x12Time } from "./time.ts";

/** An R4 loop: a point on the route, and its dates. */
interface Port {
  role: string;
  place: Place | null;
  dates: Segment[];
}

// Roles of a port, from the furthest to the nearest.
const deliveryRoles = ["E", "7", "M"];
const dischargeRoles = ["1", "D"];
const relayRoles = ["T", "Y", "I"];

const estimatedArrival = ["139", "371", "017"];
const anyDeparture = ["140", "370", "139", "369"];
/** Statuses that estimate a time at some point on the way. */
const estimatesOnTheWay = ["C", "E"];

/** Reads a 315: one status of one container, with its whole route. */
export function readOceanStatus(set: TransactionSet): void {
  for (const status of loopsOf(set.body, "B4").loops) readStatus(status, set);
}

function readStatus(segments: Segment[], { common, collector, warn }: TransactionSet): void {
  const codes = collector.codebook(oceanCodes, common.sender);
  const [b4] = segments;
  const ports = loopsOf(segments, "R4").loops.map(portOf);
  const destination = inOrder(ports, deliveryRoles)[0]?.place ?? null;
  const references = referencesOf(segments, codes, warn);

  const code = valueAt(b4, 3);
  const meaning = codes.status(code, valueAt(b4, 9) === "E" ? oceanStatusesWhenEmpty : undefined);
  const at = x12Time(b4, [4, 5], warn);
  if (!at) warn(`Status ${quoted(code)} has no date.`);
  const ownEta = meaning?.isEta && at ? { time: at, place: asDestination(destination) } : null;
  const isEstimate = meaning?.isEta || (!meaning?.exception && estimatesOnTheWay.includes(code));

  collector.add({
    ...common,
    ...combined(meaning, []),
    references,
    code,
    certainty: isEstimate ? "estimated" : "actual",
    at,
    place: comparedTo(destination, statusPlace(b4, ports)),
    eta: furthestEta(ports, destination, warn) ?? ownEta,
    voyage: voyageOf(firstTagged(segments, "Q2"), ports, warn),
    text: tagged(segments, "K1")
      .map((k1) => valueAt(k1, 1))
      .join(" "),
  });

  // A terminal lists here whatever else is true of the container, such as its holds.
  for (const sg of tagged(segments, "SG")) {
    const further = valueAt(sg, 1);
    collector.add({
      ...common,
      ...combined(codes.status(further), []),
      role: "summary",
      references,
      code: further,
      at: x12Time(sg, [4, 5, 6], warn) ?? at,
    });
  }
}

function portOf(loop: Segment[]): Port {
  const [r4] = loop;
  const place = namedPlace(valueAt(r4, 2), valueAt(r4, 3), valueAt(r4, 4));
  return { role: valueAt(r4, 1), place, dates: tagged(loop, "DTM") };
}

/** Only a code that is called a UN/LOCODE is one: "TOKYO" and "MIAMI" have the same shape. */
function namedPlace(qualifier: string, code: string, name = ""): Place | null {
  return qualifier === "UN" ? placeOf([name], code) : placeOf([name || code]);
}

function inOrder(ports: Port[], roles: string[]): Port[] {
  return roles.flatMap((role) => ports.filter((port) => port.role === role).reverse());
}

function dateOf(port: Port | undefined, qualifiers: string[], warn: Warn): StatedTime | null {
  const dated = (qualifier: string) => port?.dates.find((dtm) => valueAt(dtm, 1) === qualifier);
  return x12Time(qualifiers.map(dated).find(Boolean), [2, 3, 4], warn);
}

function statusPlace(b4: Segment | undefined, ports: Port[]): Place | null {
  const stated = namedPlace(valueAt(b4, 12), valueAt(b4, 11));
  const activity = inOrder(ports, ["5"])[0]?.place;
  if (!stated) return activity ?? placeOf([valueAt(b4, 6)]);
  const known = [activity, ...ports.map(({ place }) => place)];
  return known.find((place) => place?.locode === valueAt(b4, 11)) ?? stated;
}

function furthestEta(ports: Port[], destination: Place | null, warn: Warn): Eta | null {
  for (const port of inOrder(ports, [...deliveryRoles, ...dischargeRoles, ...relayRoles])) {
    const time = dateOf(port, estimatedArrival, warn);
    if (!time) continue;
    if (deliveryRoles.includes(port.role)) return { time, place: asDestination(port.place) };
    return { time, place: etaPlace(port.place, destination, relayRoles.includes(port.role)) };
  }
  return null;
}

function voyageOf(q2: Segment | undefined, ports: Port[], warn: Warn): Voyage {
  const loading = ports.find(({ role }) => role === "L");
  return {
    vessel: valueAt(q2, 13),
    imo: /^\d{7}$/.test(valueAt(q2, 1)) ? valueAt(q2, 1) : null,
    number: valueAt(q2, 9),
    loadingPort: loading?.place ?? null,
    departure: dateOf(loading, anyDeparture, warn),
  };
}

function referencesOf(segments: Segment[], codes: Codebook, warn: Warn): Identifier[] {
  const [b4] = segments;
  const listed = tagged(segments, "N9").flatMap((n9) =>
    codes.reference(valueAt(n9, 1), valueAt(n9, 2)),
  );
  const [own] = containerOf(valueAt(b4, 7), valueAt(b4, 8), valueAt(b4, 13));
  const containers = listed.filter(({ type }) => type === "container");
  // The B4 may lack the check digit that the N9 has.
  if (!own || containers.some(({ value }) => value.startsWith(own.value))) return listed;
  if (containers[0]) {
    warn(`B4 names container ${quoted(own.value)}, but N9 names ${quoted(containers[0].value)}.`);
  }
  return [...listed, own];
}
