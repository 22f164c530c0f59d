export interface Stage<Status extends string> {
  label: string;
  /** What we know. */
  meaning: string;
  /** Until this holds, nothing else can be booked for the shipment and its case cannot close. */
  settled: boolean;
  next: Status[];
}

export type Lifecycle<Status extends string> = Record<Status, Stage<Status>>;

/** The statuses that a request to a carrier goes through, whatever it asks for. */
export type SharedStatus =
  "authorized" | "refused" | "sending" | "acknowledged" | "unknown" | "declined";
export type BookingStatus = SharedStatus | "booked" | "not_booked" | "mismatch" | "cancelled";
export type CancellationStatus = SharedStatus | "confirmed" | "not_cancelled";

export const bookingLifecycle: Lifecycle<BookingStatus> = {
  authorized: {
    label: "Authorized",
    meaning: "Approved and stored. Nothing has been sent.",
    settled: false,
    next: ["sending", "refused", "mismatch"],
  },
  refused: {
    label: "Stopped",
    meaning: "Its approval no longer held, so nothing was sent.",
    settled: true,
    next: [],
  },
  sending: {
    label: "Sending",
    meaning: "The request is on its way to the carrier.",
    settled: false,
    next: ["booked", "acknowledged", "declined", "unknown", "mismatch", "authorized"],
  },
  acknowledged: {
    label: "Acknowledged",
    meaning: "It was sent, or taken to order by hand, and is not confirmed.",
    settled: false,
    next: ["booked", "declined", "mismatch", "unknown"],
  },
  unknown: {
    label: "Unknown",
    meaning: "It may or may not be booked.",
    settled: false,
    next: ["booked", "acknowledged", "declined", "not_booked", "mismatch"],
  },
  booked: {
    label: "Booked",
    meaning: "It is confirmed, and the confirmation is on record.",
    settled: true,
    next: ["cancelled", "mismatch"],
  },
  declined: {
    label: "Declined",
    meaning: "The carrier said no to the only attempt that was made.",
    settled: true,
    next: ["mismatch"],
  },
  not_booked: {
    label: "Not booked",
    meaning: "The carrier's records, or a manager, say that it never went through.",
    settled: true,
    next: ["mismatch"],
  },
  mismatch: {
    label: "Mismatch",
    meaning: "The carrier's books differ from what was approved. A manager must settle it.",
    settled: false,
    next: ["booked", "not_booked"],
  },
  cancelled: {
    label: "Cancelled",
    meaning: "An approved cancellation was confirmed.",
    settled: true,
    next: ["mismatch"],
  },
};

export const cancellationLifecycle: Lifecycle<CancellationStatus> = {
  authorized: { ...bookingLifecycle.authorized, next: ["sending", "refused"] },
  refused: { ...bookingLifecycle.refused, next: [] },
  sending: {
    ...bookingLifecycle.sending,
    next: ["confirmed", "acknowledged", "declined", "unknown", "authorized"],
  },
  acknowledged: { ...bookingLifecycle.acknowledged, next: ["confirmed", "declined", "unknown"] },
  unknown: {
    ...bookingLifecycle.unknown,
    meaning: "It may or may not be cancelled.",
    next: ["confirmed", "acknowledged", "declined", "not_cancelled"],
  },
  confirmed: {
    label: "Confirmed",
    meaning: "The carrier cancelled the booking. Its cost stays held until it is refunded.",
    settled: true,
    next: ["not_cancelled"],
  },
  declined: { ...bookingLifecycle.declined, next: ["confirmed"] },
  not_cancelled: { ...bookingLifecycle.not_booked, label: "Not cancelled", next: ["confirmed"] },
};

export const bookingStatuses = Object.keys(bookingLifecycle) as BookingStatus[];
export const cancellationStatuses = Object.keys(cancellationLifecycle) as CancellationStatus[];
