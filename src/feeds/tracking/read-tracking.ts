import { invalid, Refused } from "../../domain/refusal.ts";
import type { TrackingEvent, TrackingFormat } from "../../domain/tracking/event.ts";
import { decodeText } from "../text.ts";
import { Collector } from "./collector.ts";
import { easypost } from "./easypost/read.ts";
import { objectsOf } from "./json/fields.ts";
import { parseJson } from "./json/parse.ts";
import { messageTooLarge, trackingLimits } from "./limits.ts";
import type { TrackingOptions } from "./options.ts";
import { collectWarnings } from "./warnings.ts";

export interface TrackingReading {
  format: TrackingFormat;
  /** In the message's order, repeats included. None for a sender's other kinds of webhook. */
  events: TrackingEvent[];
  warnings: string[];
}

/**
 * Whether the bytes open as EDI or JSON, and so belong to `readTracking` and not to the
 * spreadsheet readers. It looks only at the opening, and never throws.
 */
export function isTrackingMessage(bytes: Buffer): boolean {
  return /^\W*(ISA\W|UN[AB]\W)|^\s*[{[]\s*["{\]]/.test(bytes.toString("utf8", 0, 200));
}

/** Reads a message by its content. What cannot be read at all is thrown as `Refused`. */
export function readTracking(bytes: Buffer, options: TrackingOptions = {}): TrackingReading {
  if (bytes.length > trackingLimits.bytesMax) throw messageTooLarge();
  const { warn, list } = collectWarnings();
  const collector = new Collector(options, warn);
  const [document] = objectsOf(parseJson(decodeText(bytes) ?? ""), "", warn);
  if (!document || !easypost.recognises(document)) {
    throw new Refused(invalid("unsupported_file", "The file is no tracking message."));
  }
  easypost.read(document, collector);
  return { format: easypost.format, events: collector.events, warnings: list() };
}
