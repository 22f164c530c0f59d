import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { invalid, Refused } from "../../domain/refusal.ts";
import type { TrackingEvent, TrackingFormat } from "../../domain/tracking/event.ts";
import { formatOf, openingOf } from "../format.ts";
import { decodeText } from "../text.ts";
import { Collector } from "./collector.ts";
import { readEdifact } from "./edifact/read.ts";
import { readJson } from "./json/read.ts";
import { messageTooLarge, trackingLimits, unsupportedMessage } from "./limits.ts";
import type { TrackingOptions } from "./options.ts";
import { collectWarnings } from "./warnings.ts";
import { readX12 } from "./x12/read.ts";

export interface TrackingReading {
  format: TrackingFormat;
  /** The events keep the message's order and its repeats. Other kinds of webhook have none. */
  events: TrackingEvent[];
  warnings: string[];
}

const readers = { x12: readX12, edifact: readEdifact, json: readJson };

/** Reads a message by its content. What cannot be read at all is thrown as `Refused`. */
export function readTracking(bytes: Buffer, options: TrackingOptions = {}): TrackingReading {
  if (bytes.length > trackingLimits.bytesMax) throw messageTooLarge();
  const { reader, name } = formatOf(bytes);
  if (reader === null || reader === "csv" || reader === "xlsx") {
    throw unsupportedMessage(bytes.length === 0 ? "empty" : name);
  }

  const isDeclared = reader === "edifact" && !options.encoding && !getBOMEncoding(bytes);
  const text = isDeclared
    ? interchangesIn(bytes)
        .map((interchange) => decoded(interchange, declaredEncoding(interchange)))
        .join("")
    : decoded(bytes, options.encoding);

  const { warn, list } = collectWarnings();
  const collector = new Collector(options, warn);
  const format = readers[reader](text, collector);
  return { format, events: collector.events, warnings: list() };
}

function decoded(bytes: Buffer, encoding: string | undefined): string {
  const text = decodeText(bytes, encoding);
  if (text === null) throw wrongEncoding(`The message is not valid ${encoding ?? "UTF-8"} text.`);
  return text;
}

/** A mailbox joins many senders' interchanges in one file, and each declares its own character set. */
function interchangesIn(bytes: Buffer): Buffer[] {
  if (isAscii(bytes)) return [bytes];
  const parts = bytes.toString("latin1").split(/(?=UNB\WUNO[A-Z]\W)/);
  return parts.map((part) => Buffer.from(part, "latin1"));
}

/** The character sets that a UNB can declare, other than UTF-8 and parts of ASCII. */
const declaredSets = new Map([
  ["UNOC", "iso-8859-1"],
  ["UNOD", "iso-8859-2"],
  ["UNOE", "iso-8859-5"],
  ["UNOF", "iso-8859-7"],
  ["UNOG", "iso-8859-3"],
  ["UNOH", "iso-8859-4"],
  ["UNOI", "iso-8859-6"],
  ["UNOJ", "iso-8859-8"],
  ["UNOK", "iso-8859-9"],
  ["UNOL", "iso-8859-15"],
]);

function declaredEncoding(bytes: Buffer): string | undefined {
  const level = /^(?:UNA\W{5,})?UNB.(UNO[A-Z])/.exec(openingOf(bytes))?.[1] ?? "";
  const declared = declaredSets.get(level);
  // Any bytes fit these sets, so decoding would not notice a UNB that is wrong, and garble names.
  if (declared && !isAscii(bytes) && isUtf8(bytes)) {
    throw wrongEncoding(`The message declares ${level} (${declared}), but looks like UTF-8.`);
  }
  return declared;
}

function wrongEncoding(cause: string): Refused {
  const message =
    `${cause} Give its encoding, such as windows-1252 or utf-8, with the file or in the ` +
    "settings of its folder or webhook.";
  return new Refused(invalid("encoding_needed", message, "encoding"));
}
