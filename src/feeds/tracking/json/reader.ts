import type { TrackingFormat } from "../../../domain/tracking/event.ts";
import type { Collector } from "../collector.ts";
import type { Fields } from "./fields.ts";

/** A JSON format. A document is the whole message, or one item of a message that is a list. */
export interface JsonReader {
  format: TrackingFormat;
  recognises(document: Fields): boolean;
  read(documents: Fields[], collector: Collector): void;
}
