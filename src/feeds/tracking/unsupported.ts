import { invalid, Refused } from "../../domain/refusal.ts";

export function unsupportedMessage(what: string): Refused {
  const message =
    `The file is ${what}, which cannot be read. Tracking is read from X12 214 and 315, ` +
    "EDIFACT IFTSTA, DCSA Track & Trace 2.2, EasyPost, AfterShip, Shippo and Terminal49.";
  return new Refused(invalid("unsupported_file", message));
}
