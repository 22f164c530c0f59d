import type { Booking } from "../../domain/booking/booking.ts";
import { conflict, found, type Refusal } from "../../domain/refusal.ts";
import type { Gap } from "../../evidence/gap.ts";
import { findProposal } from "../../store/desk/cases.ts";
import { connectorNamed, type Desk } from "../desk.ts";
import { viewFile } from "../open-file.ts";
import { caseIn } from "../situation.ts";

type Card = Gap["undecided"][number];

const lookupsAtOnce = 8;

/** Where a carrier can be asked, the manager's word is not taken against the carrier's own. */
export async function unrecordedRefusal(desk: Desk, { undecided }: Gap): Promise<Refusal | null> {
  const missing: string[] = [];
  async function check(card: Card): Promise<void> {
    const { caseId, provider, wireReference } = card;
    if (await isUnrecorded(desk, card)) missing.push(`${caseId} (${provider}, ${wireReference})`);
  }
  for (let start = 0; start < undecided.length; start += lookupsAtOnce) {
    await Promise.all(undecided.slice(start, start + lookupsAtOnce).map(check));
  }

  if (missing.length === 0) return null;
  const message =
    `The carrier holds a booking that is missing here, for ${missing.sort().join(", ")}. ` +
    "Record it on its case as made outside, or it could be booked again.";
  return conflict("booking_not_recorded", message);
}

async function isUnrecorded(desk: Desk, { id, wireReference }: Card): Promise<boolean> {
  const { action } = found(await findProposal(desk.db, id), "proposal", id);
  const { carrier, profile } = connectorNamed(desk, action.connector.name) ?? {};
  if (action.kind !== "book" || !carrier || !profile?.declares.lookup) return false;

  const open = await viewFile(desk, { kind: "case", id: action.caseId });
  const standsForIt = (booking: Booking) =>
    booking.wireReference === wireReference ||
    (booking.authorization.proposalId === null && booking.action.optionId === action.optionId);
  const isClosed = caseIn(open, action.caseId).status === "closed";
  if (isClosed || open.file.bookings.some(standsForIt)) return false;

  const answer = await carrier.findBookings(wireReference, { action, handles: [] });
  const records = answer.kind === "answered" ? answer.records : [];
  return records.some(({ status }) => status === "booked" || status === "pending");
}
