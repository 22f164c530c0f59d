import type { TrackingEvent, TrackingFormat } from "../../domain/tracking/event.ts";
import { isJsonBehindComments, jsonOpening } from "../json-opening.ts";
import { Collector } from "./collector.ts";
import { decodeMessage, openingOf } from "./decode.ts";
import { readEdifact } from "./edifact/read.ts";
import { readJson } from "./json/read.ts";
import { messageTooLarge, trackingLimits } from "./limits.ts";
import type { TrackingOptions } from "./options.ts";
import { unsupportedMessage } from "./unsupported.ts";
import { collectWarnings } from "./warnings.ts";
import { readX12 } from "./x12/read.ts";

export interface TrackingReading {
  format: TrackingFormat;
  /** In the message's order, repeats included. None for a sender's other kinds of webhook. */
  events: TrackingEvent[];
  warnings: string[];
}

/** Each is exact enough that no sheet's header, such as "ISA,GS,ST", passes for it. */
const syntaxes = [
  { opening: /^ISA([^A-Za-z0-9 ])(\d\d| *)\1/, read: readX12 },
  { opening: /^(?:GS(\W)[A-Z]{2}\1.*)?ST(\W)\d{3}\2/, read: readX12 },
  { opening: /^(UNA\W{5,8}UN[BH]|UNB\W[A-Z]{4}\W\d|UNH\+)/, read: readEdifact },
  { opening: jsonOpening, read: readJson },
];

function readerFor(bytes: Buffer) {
  const text = openingOf(bytes);
  const syntax = syntaxes.find(({ opening }) => opening.test(text));
  if (syntax) return syntax.read;
  return isJsonBehindComments(bytes) ? readJson : undefined;
}

/**
 * Whether the bytes open as EDI or JSON, and so belong to `readTracking` and not to the
 * spreadsheet readers. It looks only at the opening, and never throws.
 */
export function isTrackingMessage(bytes: Buffer): boolean {
  return readerFor(bytes) !== undefined;
}

/** Reads a message by its content. What cannot be read at all is thrown as `Refused`. */
export function readTracking(bytes: Buffer, options: TrackingOptions = {}): TrackingReading {
  if (bytes.length > trackingLimits.bytesMax) throw messageTooLarge();
  const read = readerFor(bytes);
  if (!read) throw unsupportedMessage(bytes.length === 0 ? "empty" : "neither EDI nor JSON");

  const { warn, list } = collectWarnings();
  const collector = new Collector(options, warn);
  const format = read(decodeMessage(bytes, options.encoding, warn), collector);
  return { format, events: collector.events, warnings: list() };
}
