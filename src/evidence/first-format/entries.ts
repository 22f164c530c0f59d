import type { Case } from "../../domain/case/case.ts";
import { type EntryData, journaled } from "../../domain/case/entries.ts";
import type { Shipment } from "../../domain/case/shipment.ts";
import type { JournalEntry } from "../../domain/journal.ts";

// Entries of version 1 keep their hashes, so a bundle has them as they were written.

/** The whole shipment that such an entry may carry. Only `risk.ts` here reads what differs in it. */
export function shipmentCarriedBy({ v, data }: JournalEntry): Shipment | undefined {
  return v === 1 ? (data as { shipment?: Shipment }).shipment : undefined;
}

/** An entry's data in today's shape, whichever its version. */
export function dataOf({ v, data }: JournalEntry): EntryData {
  const whole = v === 1 ? (data as { case?: Case }).case : undefined;
  return whole ? { ...data, case: journaled(whole) } : data;
}
