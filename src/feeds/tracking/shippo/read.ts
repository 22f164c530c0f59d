import { type Codebook, identifiers } from "../codebook.ts";
import type { Collector } from "../collector.ts";
import { type Fields, isObject, type JsonReader } from "../json/fields.ts";
import { addParcel, addressPlace, deliveryEta, parcelStatus } from "../parcel.ts";
import { quoted } from "../warnings.ts";
import { shippoCodes } from "./codes.ts";

export const shippo: JsonReader = {
  format: "shippo",
  recognises: (document) => isWebhook(document) || isTrack(document),
  read(documents, collector) {
    for (const document of documents) {
      const track = isWebhook(document) ? document.object("data") : document;
      const isTest = [document, track].some((each) => each.peek("test") === true);
      if (isTrack(track)) readTrack(track, isTest, collector);
      else {
        const name = quoted(document.text("event") ?? "");
        collector.warn(`Shippo's ${name} event holds no track, and was ignored.`);
      }
    }
  },
};

function isWebhook(document: Fields): boolean {
  const event = document.peek("event");
  return (
    typeof event === "string" && /^(track|transaction|batch)_/.test(event) && document.has("data")
  );
}

/** A label has a `tracking_status` too, but as a bare word. */
function isTrack(object: Fields): boolean {
  const hasStatus = object.has("tracking_history") || isObject(object.peek("tracking_status"));
  return object.has("tracking_number") && hasStatus;
}

function readTrack(track: Fields, isTest: boolean, collector: Collector): void {
  const codes = collector.codebook(shippoCodes, "shippo");
  const present = track.object("tracking_status");
  const history = track.objects("tracking_history");
  const entries = history.length === 0 && present.has("status") ? [present] : history;
  addParcel(collector, {
    format: "shippo",
    isTest,
    references: identifiers("tracking_number", track.text("tracking_number")),
    scans: entries.map((entry) => ({
      ...statusOf(entry, codes),
      senderEventId: entry.text("object_id"),
      assertedAt: entry.time("object_created"),
    })),
    summary: {
      ...statusOf(present, codes),
      assertedAt: present.time("object_updated") ?? present.time("object_created"),
      eta: deliveryEta(track.time("eta"), addressPlace(track.object("address_to"))),
    },
  });
}

function statusOf(entry: Fields, codes: Codebook) {
  const detail = isObject(entry.peek("substatus"))
    ? entry.object("substatus").text("code")
    : entry.text("substatus");
  return {
    ...parcelStatus(codes, entry.text("status"), detail),
    at: entry.time("status_date"),
    place: addressPlace(entry.object("location")),
    text: entry.text("status_details"),
  };
}
