import { type CarrierListing, unrecordedAmong } from "../../domain/booking/purchase.ts";
import { conflict, type Refusal } from "../../domain/refusal.ts";
import { openCaseIds } from "../../store/evidence/in-doubt.ts";
import { askCarriers, inquiriesAbout, lookAhead } from "../bookings/ask-carriers.ts";
import { recordFoundBookings } from "../bookings/pre-send-check.ts";
import { readShipmentContext, type ShipmentContext, withShipment } from "../context.ts";
import type { CaseServices } from "../services.ts";

const casesAtOnce = 4;

/** Where a carrier can be asked, the manager's word is not taken against it, nor in its place. */
export async function unrecordedRefusal(services: CaseServices): Promise<Refusal | null> {
  if (!services.connectors.some(({ profile }) => profile.declares.lookup)) return null;
  const caseIds = await openCaseIds(services.db);
  const missing: string[] = [];

  for (let start = 0; start < caseIds.length; start += casesAtOnce) {
    const batch = caseIds.slice(start, start + casesAtOnce);
    const results = await Promise.all(batch.map((caseId) => askAbout(services, caseId)));
    const [silent] = results.flatMap(({ unanswered }) => unanswered);
    if (silent) {
      const message =
        `${silent.connector.profile.name} did not answer when asked what it holds, so its ` +
        "bookings have not been compared with ours. Try again once it answers.";
      return conflict("carrier_not_answering", message);
    }
    missing.push(...results.flatMap((result) => result.missing));
  }

  if (missing.length === 0) return null;
  const message =
    `The carrier holds a booking that is missing here, for ${missing.join(", ")}. ` +
    "Record it on its case as made outside, with the carrier's reference.";
  return conflict("booking_not_recorded", message);
}

async function askAbout(services: CaseServices, caseId: string) {
  const locator = { kind: "case", id: caseId } as const;
  const open = await readShipmentContext(services, locator);
  const inquiries = await inquiriesAbout(open, lookAhead.usual);
  const { listings, unanswered } = await askCarriers(inquiries, { inHaste: false });
  if (unrecordedAmong(listings, open.record.bookings).length === 0)
    return { unanswered, missing: [] };

  const missing = await withShipment(services, locator, async (locked) => {
    // An approval that was given during the pause has terms to record them with.
    const waiting = locked.record.bookings.find(({ status }) => status === "authorized");
    if (waiting && (await recordFoundBookings(waiting, listings, locked))) return [];
    const unrecorded = unrecordedAmong(listings, locked.record.bookings);
    return unrecorded.filter((listing) => !mayBeRecorded(listing, locked));
  });
  return { unanswered, missing: missing.map((listing) => `${caseId} (${named(listing)})`) };
}

/** A request that is only pending may have no reference yet, by which to match a person's record. */
function mayBeRecorded(
  { records }: CarrierListing,
  { record, historyLostAt }: ShipmentContext,
): boolean {
  const wasRecordedSince = record.bookings.some(
    ({ authorization: { proposalId, at } }) => proposalId === null && at >= (historyLostAt ?? ""),
  );
  return wasRecordedSince && records.every(({ bookingReference }) => bookingReference === null);
}

function named({ connector, reference, records }: CarrierListing): string {
  const theirs = records.flatMap(({ bookingReference }) => bookingReference ?? []);
  return [connector.name, ...(theirs.length > 0 ? theirs : [reference])].join(", ");
}
