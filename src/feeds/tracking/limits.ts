import { invalid, Refused, tooLarge } from "../../domain/refusal.ts";

const megabyte = 1024 * 1024;

/** A message is read whole, in memory, so each of its dimensions is bounded. */
export const trackingLimits = {
  bytesMax: 20 * megabyte,
  nestingMax: 64,
  /** JSON objects and lists. */
  objectsMax: 500_000,
  segmentsMax: 1_000_000,
  segmentLengthMax: 10_000,
  eventsMax: 100_000,
  /** A reference counts once for each event that carries it, since all share the header's. */
  referencesMax: 1_000_000,
  identifierLengthMax: 200,
  /** A longer name or remark is shown shortened. The stored message still has all of it. */
  nameLengthMax: 200,
  textLengthMax: 2000,
  /** Of a JSON list of reference numbers. */
  listedTextsMax: 1000,
  warningsMax: 200,
};

export function messageTooLarge(): Refused {
  const limit = `${trackingLimits.bytesMax / megabyte} MB`;
  const message = `The tracking message is over ${limit}. Send it in smaller parts.`;
  return new Refused(tooLarge("file_too_large", message));
}

export function nestedTooDeeply(): Refused {
  const message = `The JSON is nested more than ${trackingLimits.nestingMax} levels deep, which no tracking message is.`;
  return new Refused(tooLarge("nested_too_deeply", message));
}

const countLimits = {
  objects: trackingLimits.objectsMax,
  segments: trackingLimits.segmentsMax,
  events: trackingLimits.eventsMax,
  references: trackingLimits.referencesMax,
};

export function refuseTooMany(noun: keyof typeof countLimits, count: number): void {
  const limit = countLimits[noun];
  if (count <= limit) return;
  const message = `The tracking message has more than ${limit.toLocaleString("en")} ${noun}. Send it in smaller parts.`;
  throw new Refused(tooLarge(`too_many_${noun}`, message));
}

export function unsupportedMessage(what: string): Refused {
  const message =
    `The file is ${what}, which cannot be read. Tracking is read from X12 214 and 315, ` +
    "EDIFACT IFTSTA, DCSA Track & Trace 2.2, EasyPost, AfterShip, Shippo and Terminal49.";
  return new Refused(invalid("unsupported_file", message));
}

export function listTooLong(path: string): Refused {
  const limit = trackingLimits.listedTextsMax.toLocaleString("en");
  const message = `${path} lists more than ${limit} references. Send the message in smaller parts.`;
  return new Refused(tooLarge("too_many_references", message));
}

/** A shortened identifier would match no shipment, or the wrong one. */
export function identifierTooLong(quotedIdentifier: string): Refused {
  const message = `The identifier ${quotedIdentifier} is longer than ${trackingLimits.identifierLengthMax} characters.`;
  return new Refused(tooLarge("field_too_large", message));
}
