import type { Booking } from "../booking/booking.ts";

/** A reference without what typing and spreadsheets change: case, spacing, dashes, leading zeros. */
export function referenceKey(reference: string): string {
  return reference
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/^0+(?=.)/, "");
}

/** Every reference by which an invoice may cite this booking. */
export function referenceKeysOf({ id, wireReference, receipt, carrierRecords }: Booking): string[] {
  const theirs = [...carrierRecords, ...(receipt ? [receipt] : [])].flatMap((record) => [
    record.bookingReference,
    "trackingNumber" in record ? record.trackingNumber : null,
  ]);
  const keys = [id, wireReference, ...theirs].map((reference) => referenceKey(reference ?? ""));
  return [...new Set(keys)].filter(Boolean);
}
