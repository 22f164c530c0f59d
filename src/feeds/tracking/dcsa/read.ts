import type { Identifier } from "../../../domain/case/shipment.ts";
import { groupBy } from "../../../domain/lists.ts";
import { invalid, Refused } from "../../../domain/refusal.ts";
import { isAfter } from "../../../domain/time.ts";
import type { Place, TrackingEvent } from "../../../domain/tracking/event.ts";
import { type Codebook, identifiers } from "../codebook.ts";
import type { Collector, Draft } from "../collector.ts";
import { type Fields, isObject, type JsonReader } from "../json/fields.ts";
import { codeList, combined, raises } from "../meaning.ts";
import { comparedTo, placeOf, unnamedPlace } from "../places.ts";
import {
  dcsaCodes,
  statusesByDocument,
  statusesWhenEmpty,
  statusesWhenEmptyAtCustomer,
  statusesWhenLadenAtCustomer,
} from "./codes.ts";

const codeFields = [
  "transportEventTypeCode",
  "equipmentEventTypeCode",
  "shipmentEventTypeCode",
  "eventTypeCode",
];

const certainties = codeList<TrackingEvent["certainty"]>([
  ["actual", "ACT"],
  ["estimated", "EST"],
  ["planned", "PLN"],
]);

export const dcsa: JsonReader = {
  format: "dcsa",
  recognises: (document) => eventsOf(document).some((event) => isEvent(event) || isDraft(event)),
  read(documents, collector) {
    const events = documents.flatMap(eventsOf);
    if (events.some(isDraft)) throw draftRefused();
    const codes = collector.codebook(dcsaCodes, "dcsa");
    const drafts = events.map((event) => draftOf(event, codes, collector));
    markPortsOnTheWay(drafts);
    for (const draft of drafts) collector.add(draft);
  },
};

/** The standard's answer is a bare list. Some carriers wrap it. */
function eventsOf(document: Fields): Fields[] {
  return Array.isArray(document.peek("events")) ? document.objects("events") : [document];
}

function isEvent(event: Fields): boolean {
  return event.has("eventClassifierCode", ...codeFields) && event.has("eventDateTime", "eventType");
}

/** Recognises each shape that the drafts of version 3.0 have had. */
function isDraft(event: Fields): boolean {
  const metadata = event.peek("metadata");
  if (isObject(metadata) && "eventID" in metadata) return true;
  return event.has("eventClassification", "eventUpdatedDateTime", "isRetracted");
}

function draftRefused(): Refused {
  const message =
    "The file is DCSA Track & Trace 3.0, a draft that is still changing. Ask the carrier for 2.2.";
  return new Refused(invalid("unsupported_file", message));
}

function draftOf(event: Fields, codes: Codebook, collector: Collector): Draft {
  const code = codeFields.map((field) => event.text(field)).find(Boolean) ?? "";
  // Some carriers put the call's fields on the event itself.
  const call = event.peek("transportCall") ? event.object("transportCall") : event;
  const reasonCode = event.text("delayReasonCode");
  // The field holds nothing but causes of delay, so no list of them is needed.
  const reasons = codes.reasons([reasonCode], codeList([[raises("delay"), reasonCode ?? ""]]));
  const meaning = codes.status(code, statusesFor(event, call));

  const certainty = certainties.get(event.text("eventClassifierCode")?.toUpperCase() ?? "");
  if (!certainty) {
    collector.warn(`${event.name} is not marked ACT, EST or PLN, and was read as a plan.`);
  }
  const at = event.time("eventDateTime");
  const place = placeIn(event.object("eventLocation"), call);
  const isEta = meaning?.isEta || (code === "ARRI" && certainty === "estimated");
  const isLeaving = code === "DEPA" || code === "LOAD";
  const voyageNumber = call.text(isLeaving ? "exportVoyageNumber" : "importVoyageNumber");

  return {
    format: "dcsa",
    sender: "dcsa",
    ...combined(meaning, reasons),
    senderEventId: event.text("eventID"),
    references: collector.withSubject(referencesOf(event, codes)),
    code,
    reasonCode,
    certainty: certainty ?? "planned",
    at,
    assertedAt: event.time("eventCreatedDateTime"),
    place,
    eta: isEta && at ? { time: at, place: place ?? unnamedPlace } : null,
    voyage: {
      vessel: call.object("vessel").text("vesselName"),
      imo: call.object("vessel").text("vesselIMONumber"),
      number: voyageNumber ?? call.text("carrierVoyageNumber"),
      loadingPort: isLeaving ? place : null,
      departure: isLeaving ? at : null,
    },
    text:
      event.text("changeRemark") ??
      event.text("vesselScheduleChangeRemark") ??
      event.text("reason"),
  };
}

function documentTypeOf(event: Fields): string {
  return event.text("documentTypeCode") ?? event.text("shipmentInformationTypeCode") ?? "";
}

function statusesFor(event: Fields, call: Fields) {
  const load = event.text("emptyIndicatorCode");
  const facility =
    call.text("facilityTypeCode") ?? event.object("eventLocation").text("facilityTypeCode");
  if (load === "EMPTY")
    return facility === "CLOC" ? statusesWhenEmptyAtCustomer : statusesWhenEmpty;
  if (load === "LADEN" && facility === "CLOC") return statusesWhenLadenAtCustomer;
  return statusesByDocument.get(documentTypeOf(event));
}

function placeIn(eventLocation: Fields, call: Fields): Place | null {
  const sources = [eventLocation, call.object("location"), call];
  const first = (read: (source: Fields) => string | null) => sources.map(read).find(Boolean);
  const name =
    first((source) => source.text("locationName")) ??
    first((source) => source.object("address").text("city"));
  return placeOf(
    [name],
    first((source) => source.text("UNLocationCode") ?? source.text("unLocationCode")),
  );
}

function referencesOf(event: Fields, codes: Codebook): Identifier[] {
  const listed = (list: string, kind: string) =>
    event.objects(list).flatMap((entry) => {
      // The specification's own text has led carriers to send "BKG (Booking)".
      const [type = ""] = (entry.text(`${kind}Type`) ?? "").split(" ", 1);
      return codes.reference(type, entry.text(`${kind}Value`) ?? "");
    });
  return [
    ...listed("documentReferences", "documentReference"),
    ...codes.reference(documentTypeOf(event), event.text("documentID") ?? ""),
    ...identifiers(
      "booking",
      event.text("carrierBookingReference"),
      event.text("bookingReference"),
    ),
    ...identifiers("bill_of_lading", event.text("transportDocumentReference")),
    ...identifiers("container", event.text("equipmentReference")),
    ...listed("references", "reference"),
  ];
}

/** No event names the destination, but a port is not it if the same goods arrive elsewhere later. */
function markPortsOnTheWay(drafts: Draft[]): void {
  const arrivals = drafts.filter(({ code, references }) => code === "ARRI" && references[0]);
  for (const journey of groupBy(arrivals, (each) => JSON.stringify(each.references)).values()) {
    const last = journey.reduce((latest, each) =>
      each.at && (!latest.at || isAfter(each.at, latest.at, "UTC")) ? each : latest,
    );
    for (const { eta } of journey) {
      const compared = comparedTo(last.place ?? null, eta?.place ?? null);
      if (eta && compared?.isDestination === false) eta.place = compared;
    }
  }
}
