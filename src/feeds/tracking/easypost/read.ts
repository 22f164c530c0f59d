import { type StatedTime, statedTime } from "../../../domain/time.ts";
import { identifiers } from "../codebook.ts";
import type { Collector, Draft } from "../collector.ts";
import type { Fields } from "../json/fields.ts";
import type { JsonReader } from "../json/reader.ts";
import { addressPlace, deliveryEta, parcelStatus } from "../parcel.ts";
import { placeOf } from "../places.ts";
import { quoted } from "../warnings.ts";
import { easypostCodes } from "./codes.ts";

export const easypost: JsonReader = {
  format: "easypost",
  recognises: (document) =>
    isEvent(document) || isTracker(document) || document.has("trackers") || isShipment(document),
  read(document, collector) {
    if (isEvent(document)) return readEvent(document, collector);
    const trackers = isTracker(document)
      ? [document]
      : document.objects(isShipment(document) ? "tracker" : "trackers");
    for (const tracker of trackers) readTracker(tracker, null, collector);
  },
};

function isEvent(document: Fields): boolean {
  if (document.peek("object") === "Event") return true;
  return document.has("result") && String(document.text("description")).startsWith("tracker.");
}

function isShipment(document: Fields): boolean {
  return document.peek("object") === "Shipment";
}

function isTracker(document: Fields): boolean {
  if (document.peek("object") === "Tracker") return true;
  return document.has("tracking_code") && document.has("tracking_details");
}

function readEvent(event: Fields, collector: Collector): void {
  const description = event.text("description") ?? "";
  const result = event.object("result");
  if (isTracker(result) || (result.has("tracking_code") && description.startsWith("tracker."))) {
    readTracker(result, event, collector);
  } else {
    collector.warn(`EasyPost's ${quoted(description)} event holds no tracker, and was ignored.`);
  }
}

function readTracker(tracker: Fields, event: Fields | null, collector: Collector): void {
  const codes = collector.codebook(easypostCodes, "easypost");
  const carrierDetail = tracker.object("carrier_detail");
  const common = {
    format: "easypost",
    sender: "easypost",
    isTest: (tracker.text("mode") ?? event?.text("mode")) === "test",
    references: [
      ...identifiers("tracking_number", tracker.text("tracking_code")),
      ...identifiers("other", tracker.text("shipment_id")),
    ],
  } satisfies Partial<Draft>;
  const statusOf = (source: Fields) =>
    parcelStatus(codes, source.text("status"), source.text("status_detail"));

  for (const scan of tracker.objects("tracking_details")) {
    collector.add({
      ...common,
      ...statusOf(scan),
      at: scan.time("datetime"),
      place: addressPlace(scan.object("tracking_location")),
      text: scan.text("message") ?? scan.text("description"),
    });
  }

  const assertedAt = tracker.time("updated_at") ?? event?.time("created_at") ?? null;
  const destination =
    addressPlace(carrierDetail.object("destination_tracking_location")) ??
    placeOf([carrierDetail.text("destination_location")]);
  collector.add({
    ...common,
    ...statusOf(tracker),
    role: "summary",
    senderEventId: event?.text("id") ?? null,
    assertedAt,
    eta: deliveryEta(
      localEstimate(carrierDetail) ?? tracker.time("est_delivery_date"),
      destination,
    ),
  });
}

/** The carrier's own words, before EasyPost labelled them UTC. */
function localEstimate(carrierDetail: Fields): StatedTime | null {
  const day = carrierDetail.time("est_delivery_date_local");
  const clock = carrierDetail.text("est_delivery_time_local");
  return (day && clock && statedTime(`${day.iso} ${clock}`)) || day;
}
