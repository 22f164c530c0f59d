import { type StatedTime, statedTime } from "../../../domain/time.ts";
import { identifiers } from "../codebook.ts";
import type { Collector } from "../collector.ts";
import type { Fields, JsonReader } from "../json/fields.ts";
import { addParcel, addressPlace, deliveryEta, parcelStatus } from "../parcel.ts";
import { placeOf } from "../places.ts";
import { quoted } from "../warnings.ts";
import { easypostCodes } from "./codes.ts";

export const easypost: JsonReader = {
  format: "easypost",
  recognises: (document) =>
    isEvent(document) || document.peek("object") === "Shipment" || trackersOf(document).length > 0,
  read(documents, collector) {
    for (const document of documents) {
      const trackers = trackersOf(document);
      const event = isEvent(document) ? document : null;
      for (const tracker of trackers) readTracker(tracker, event, collector);
      if (trackers.length > 0) continue;
      const name = quoted(document.text("description") ?? document.text("object") ?? "");
      collector.warn(`EasyPost's ${name} holds no tracker, and was ignored.`);
    }
  },
};

function isEvent(document: Fields): boolean {
  const description = document.peek("description");
  const isAboutTracker = typeof description === "string" && description.startsWith("tracker.");
  return document.peek("object") === "Event" || isAboutTracker;
}

/** A tracker comes bare, in an event, in a shipment or in a page of trackers. */
function trackersOf(document: Fields): Fields[] {
  if (isTracker(document)) return [document];
  return ["result", "tracker", "trackers"]
    .flatMap((key) => document.objects(key))
    .filter(isTracker);
}

function isTracker(object: Fields): boolean {
  if (object.has("object")) return object.peek("object") === "Tracker";
  return object.has("tracking_code") && object.has("tracking_details", "status");
}

function readTracker(tracker: Fields, event: Fields | null, collector: Collector): void {
  const codes = collector.codebook(easypostCodes, "easypost");
  const statusOf = (source: Fields) =>
    parcelStatus(codes, source.text("status"), source.text("status_detail"));
  const carrierDetail = tracker.object("carrier_detail");
  const estimate = localEstimate(carrierDetail) ?? tracker.time("est_delivery_date");
  const destination =
    addressPlace(carrierDetail.object("destination_tracking_location")) ??
    placeOf([carrierDetail.text("destination_location")]);

  addParcel(collector, {
    format: "easypost",
    isTest: (tracker.text("mode") ?? event?.text("mode")) === "test",
    references: [
      ...identifiers("tracking_number", tracker.text("tracking_code")),
      ...identifiers("other", tracker.text("shipment_id")),
    ],
    scans: tracker.objects("tracking_details").map((scan) => ({
      ...statusOf(scan),
      at: scan.time("datetime"),
      place: addressPlace(scan.object("tracking_location")),
      text: scan.text("message") ?? scan.text("description"),
    })),
    summary: {
      ...statusOf(tracker),
      senderEventId: event?.text("id") ?? null,
      assertedAt: tracker.time("updated_at") ?? event?.time("created_at") ?? null,
      eta: deliveryEta(estimate, destination),
    },
  });
}

/** Reads the carrier's local date and time, because EasyPost labels its own copy as UTC. */
function localEstimate(carrierDetail: Fields): StatedTime | null {
  const day = carrierDetail.time("est_delivery_date_local");
  const clock = carrierDetail.text("est_delivery_time_local");
  return (day && clock && statedTime(`${day.iso} ${clock}`)) || day;
}
