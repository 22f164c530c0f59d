import { instantAt, type StatedTime, secondMs, statedTime } from "../../../domain/time.ts";
import { identifiers } from "../codebook.ts";
import type { Collector } from "../collector.ts";
import { type Fields, isObject, type JsonReader } from "../json/fields.ts";
import { asReturn } from "../meaning.ts";
import { addParcel, deliveryEta, parcelStatus } from "../parcel.ts";
import { placeOf } from "../places.ts";
import { aftershipCodes } from "./codes.ts";

export const aftership: JsonReader = {
  format: "aftership",
  recognises: (document) =>
    (document.has("event") && isObject(document.peek("msg"))) ||
    trackingsOf(document).some(isTracking),
  read(documents, collector) {
    for (const document of documents) {
      for (const tracking of trackingsOf(document)) {
        if (isTracking(tracking)) readTracking(tracking, document, collector);
        else collector.warn(`${tracking.name} is no AfterShip tracking, and was ignored.`);
      }
    }
  },
};

/** Each version of the API wraps a tracking in its own way. */
function trackingsOf(document: Fields): Fields[] {
  const wrapper = ["msg", "data", "tracking", "trackings"].find(
    (key) => typeof document.peek(key) === "object",
  );
  if (!wrapper || isTracking(document)) return [document];
  return document.objects(wrapper).flatMap(trackingsOf);
}

function isTracking(object: Fields): boolean {
  return object.has("tracking_number") && object.has("slug", "checkpoints", "tag");
}

function readTracking(tracking: Fields, document: Fields, collector: Collector): void {
  const codes = collector.codebook(aftershipCodes, "aftership");
  // Many couriers scan a parcel as delivered when its sender gets it back. Only this flag tells.
  const isGoingBack = tracking.peek("return_to_sender") === true;
  const statusOf = (source: Fields) => {
    const status = parcelStatus(codes, source.text("tag"), source.text("subtag"));
    const isReturn = isGoingBack && (source === tracking || status.milestone === "delivered");
    return isReturn ? { ...status, ...asReturn() } : status;
  };
  const onwardNumbers = tracking
    .objects("next_couriers")
    .map((next) => next.text("tracking_number"));
  const checkpoints = tracking.objects(tracking.has("checkpoint") ? "checkpoint" : "checkpoints");
  const destination = placeOf([
    tracking.text("destination_city") ?? tracking.text("destination_raw_location"),
  ]);

  addParcel(collector, {
    format: "aftership",
    isTest: false,
    references: [
      ...identifiers("tracking_number", tracking.text("tracking_number")),
      ...onwardNumbers.flatMap((number) => identifiers("other", number)),
      ...identifiers("other", tracking.text("order_id"), tracking.text("order_number")),
    ],
    scans: checkpoints.map((checkpoint) => ({
      ...statusOf(checkpoint),
      at: checkpoint.time("checkpoint_time"),
      assertedAt: checkpoint.time("created_at"),
      place: checkpointPlace(checkpoint),
      text: checkpoint.text("message"),
    })),
    summary: {
      ...statusOf(tracking),
      senderEventId: document.text("event_id"),
      assertedAt: sentAt(document) ?? tracking.time("updated_at"),
      eta: deliveryEta(latestEstimate(tracking), destination),
      text: tracking.text("subtag_message"),
    },
  });
}

function checkpointPlace(checkpoint: Fields) {
  const city = checkpoint.text("city");
  if (city) return placeOf([city, checkpoint.text("state")]);
  return placeOf([checkpoint.text("location") ?? checkpoint.text("country_name")]);
}

/** A webhook's `ts` is in seconds since 1970. */
function sentAt(webhook: Fields): StatedTime | null {
  const seconds = webhook.text("ts") ?? "";
  if (!/^\d{1,10}$/.test(seconds)) return null;
  return statedTime(instantAt(Number(seconds) * secondMs), seconds);
}

/**
 * Prefers AfterShip's chosen estimate, then the carrier's, then a prediction. A range is its end.
 */
function latestEstimate(tracking: Fields): StatedTime | null {
  const estimate = (key: string, field: string) =>
    tracking.object(key).time(field) ?? tracking.object(key).time(`${field}_max`);
  return (
    estimate("latest_estimated_delivery", "datetime") ??
    estimate("courier_estimated_delivery_date", "estimated_delivery_date") ??
    tracking.time("expected_delivery") ??
    estimate("aftership_estimated_delivery_date", "estimated_delivery_date")
  );
}
