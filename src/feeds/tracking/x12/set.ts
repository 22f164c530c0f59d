import type { Identifier } from "../../../domain/case/shipment.ts";
import { identifiers } from "../codebook.ts";
import type { Collector, Draft } from "../collector.ts";
import type { Segment } from "../edi/segment.ts";
import type { Warn } from "../warnings.ts";

/** A transaction set, with what its envelope says of every event in it. */
export interface TransactionSet {
  body: Segment[];
  common: Pick<Draft, "format" | "sender" | "isTest" | "assertedAt">;
  warn: Warn;
  collector: Collector;
}

/** X12 gives a container's owner, serial number and check digit apart. Some senders do not. */
export function containerOf(owner: string, serial: string, checkDigit: string): Identifier[] {
  if (serial === "") return [];
  const stem = serial.startsWith(owner) ? serial : owner + serial;
  return identifiers("container", stem.length === 10 ? stem + checkDigit : stem);
}
