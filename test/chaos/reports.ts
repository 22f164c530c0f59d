import {
  type BookingStatus,
  bookingLifecycle,
  bookingStatuses,
} from "../../src/domain/booking/lifecycle.ts";
import type { Report } from "./audit.ts";
import { type Approval, type Clerk, inParallel } from "./clerk.ts";

interface ShownCase {
  bookings: {
    id: string;
    status: BookingStatus;
    wireReference: string;
    receipt: Report["receipt"];
    dispatch: { sentAt: string | null; sendDeadline: string | null };
  }[];
  evidence: { at: string; event: string; source: string; text: string }[];
}

/** Reads these approvals' bookings through the API, into `reports`. */
export function readReports(clerk: Clerk, approvals: Approval[], reports: Map<string, Report>) {
  return inParallel(approvals, async ({ caseId, bookingId }) => {
    const { status, body } = await clerk.insist<ShownCase>(`GET cases/${caseId}`);
    const booking = status === 200 && body.bookings.find(({ id }) => id === bookingId);
    if (!booking) return void reports.delete(bookingId);

    const { sentAt, sendDeadline } = booking.dispatch;
    reports.set(bookingId, {
      status: booking.status,
      wireReference: booking.wireReference,
      receipt: booking.receipt,
      sentAtMs: sentAt ? Date.parse(sentAt) : null,
      sendDeadlineMs: sendDeadline ? Date.parse(sendDeadline) : null,
      history: historyIn(body, bookingId, booking.status),
    });
  });
}

function historyIn({ evidence }: ShownCase, bookingId: string, current: BookingStatus) {
  const history = evidence
    .filter(({ source }) => source === bookingId)
    .flatMap(({ text, event, at }) =>
      bookingStatuses
        .filter((status) => text.startsWith(`${bookingLifecycle[status].label}. `))
        .map((status) => ({ status, event, atMs: Date.parse(at) })),
    );
  // Were the wording to change, an empty history would pass every check.
  if (history.length === 0 && current === "booked") {
    throw new Error(`The evidence announces no status of ${bookingId}.`);
  }
  return history;
}
