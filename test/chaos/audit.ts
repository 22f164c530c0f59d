import type { LedgerBooking } from "../../src/demo/sandbox/ledger.ts";
import type { BookingStatus } from "../../src/domain/booking/lifecycle.ts";
import { isSame } from "../../src/domain/canonical.ts";
import { groupBy } from "../../src/domain/lists.ts";
import type { Call } from "./carrier.ts";
import type { Approval } from "./clerk.ts";
import { terms } from "./paperwork.ts";
import { declaredBy } from "./plan.ts";

/** What the API says of one booking when the round is over. */
export interface Report {
  status: BookingStatus;
  wireReference: string;
  receipt: { bookingReference: string } | null;
  sentAtMs: number | null;
  sendDeadlineMs: number | null;
  /** Every status that its case's evidence announces, oldest first. */
  history: { status: BookingStatus; event: string; atMs: number }[];
}

export interface Facts {
  approvals: Approval[];
  /** By booking id. One that the API no longer knows is missing. */
  reports: Map<string, Report>;
  books: LedgerBooking[];
  calls: Pick<Call, "kind" | "wireReference" | "atMs">[];
}

/** Holds what the API said against the carrier's books. Each finding is a list of shipments. */
export function audit({ approvals, reports, books, calls }: Facts) {
  const live = books.filter(({ status }) => status === "booked" || status === "pending");
  const liveFor = groupBy(live, ({ shipment }) => shipment.reference);
  const entriesUnder = groupBy(books, ({ reference }) => reference);
  const orders = calls.filter(({ kind }) => kind === "order");
  const ordersUnder = groupBy(orders, ({ wireReference }) => wireReference);

  function where(isWrong: (report: Report, approval: Approval) => boolean): string[] {
    const wrong = approvals.filter((approval) => {
      const report = reports.get(approval.bookingId);
      return report !== undefined && isWrong(report, approval);
    });
    return shipmentsOf(wrong);
  }

  const isApproved = (entry: LedgerBooking) =>
    isSame({ units: entry.units, cost: entry.cost }, terms) &&
    approvals.some(
      ({ shipment, optionId }) =>
        shipment === entry.shipment.reference && optionId === entry.quoteId,
    );

  return {
    duplicates: [...liveFor].filter(([, entries]) => entries.length > 1).map(([name]) => name),
    resentUnsafely: where(
      ({ wireReference }, { connector }) =>
        !declaredBy(connector).deduplicatesForSeconds &&
        (ordersUnder.get(wireReference)?.length ?? 0) > 1,
    ),
    lostApprovals: [
      ...shipmentsOf(approvals.filter(({ bookingId }) => !reports.has(bookingId))),
      // Nothing in a round gives the last check a reason to refuse.
      ...where(({ status }) => ["authorized", "sending", "refused"].includes(status)),
    ],
    unapproved: books.filter((entry) => !isApproved(entry)).map((each) => each.shipment.reference),
    contradictions: where((report) =>
      contradicts(report, entriesUnder.get(report.wireReference) ?? []),
    ),
    unsettled: where(
      ({ status }, { connector }) =>
        status === "acknowledged" ||
        (status === "unknown" && declaredBy(connector).lookup === true),
    ),
  };
}

function shipmentsOf(approvals: Approval[]): string[] {
  return [...new Set(approvals.map(({ shipment }) => shipment))];
}

/** Whatever was reported on the way counts too: a person may have acted on it. */
function contradicts({ status, history, receipt }: Report, entries: LedgerBooking[]): boolean {
  const live = entries.filter((entry) => entry.status !== "declined");

  return [status, ...history.map((past) => past.status)].some((claim) => {
    switch (claim) {
      case "booked":
        return !live.some(
          (entry) =>
            entry.status === "booked" && entry.bookingReference === receipt?.bookingReference,
        );
      case "declined":
      case "not_booked":
      case "refused":
        return live.length > 0;
      // This carrier keeps its word, and nobody cancels.
      case "mismatch":
      case "cancelled":
        return true;
      default:
        return false;
    }
  });
}
