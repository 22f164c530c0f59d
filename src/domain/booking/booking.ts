import { sha256Hex } from "../canonical.ts";
import { type Cover, expectedOn, promiseMissedOn, type Recovery } from "../case/cover.ts";
import type { Shipment, TrackedLeg } from "../case/shipment.ts";
import type { BookAction, CancelAction } from "../decision/action.ts";
import type { Policy } from "../decision/policy.ts";
import type { Bill } from "../finance/billing.ts";
import type { Exchange, Money } from "../money.ts";
import { invalid, type Refusal } from "../refusal.ts";
import type { Actor } from "../roles.ts";
import type { UntrustedText } from "../text.ts";
import { dayMs, endOf, type Instant, plusMs, type StatedTime } from "../time.ts";
import type { BookingDetails, CarrierBooking, Confirmation, Refund } from "./connector.ts";
import {
  type BookingStatus,
  bookingLifecycle,
  type CancellationStatus,
  cancellationLifecycle,
} from "./lifecycle.ts";
import type { Order } from "./order.ts";

export const receiptBases = ["reply", "lookup", "attestation"] as const;

/** Who put a mistake right, when and why. */
interface Amendment {
  by: Actor;
  at: Instant;
  reason: string | null;
}

export interface Receipt extends Confirmation {
  id: string;
  basis: (typeof receiptBases)[number];
  observedAt: Instant;
  /** The carrier's own words, or those of the person who attested. */
  raw: UntrustedText;
  /** The receipt's values before each correction, oldest first. */
  corrections?: (Amendment & Pick<Confirmation, "bookingReference" | "cost">)[];
}

export type Observation = Pick<Receipt, "basis" | "raw" | "observedAt">;

export const mismatchCauses = [
  "other_terms",
  "two_bookings",
  "late_arrival",
  "reversal",
  "not_held",
  "made_outside",
  "already_held",
] as const;
export type MismatchCause = (typeof mismatchCauses)[number];

/** A charge or credit that came after the booking. It blocks nothing, but counts as spend. */
export interface Variance {
  kind: "charge" | "credit";
  amount: Money;
  reason: string;
  at: Instant;
  /** It was a mistake, and counts for nothing. */
  withdrawn?: Amendment;
}

export interface Cancellation extends Order<CancellationStatus, CancelAction> {
  refund: Refund | null;
  /** It is confirmed on a person's word alone, so the carrier's books can still overrule it. */
  isAttested?: boolean;
}

/** How many units a booking carries, and when they are to arrive. */
export type Carriage = Pick<BookAction, "units" | "eta">;

export interface Booking extends Order<BookingStatus, BookAction> {
  caseId: string;
  /** Set by the commit that first stores it. */
  cover?: Cover;
  /** What a manager says that a found booking carries. Its action only borrows a card's terms. */
  carriage?: Carriage;
  /** Frozen at approval: spend stays in that month, at those rates. */
  pricing: Exchange & { costTolerancePercent: number; month: string };
  receipt: Receipt | null;
  mismatch: MismatchCause | null;
  /** What the carrier is known to hold under the wire reference. */
  carrierRecords: CarrierBooking[];
  /** Those of the carrier's records that a manager has ruled on, which raise no second mismatch. */
  ruledOn: CarrierBooking[];
  cancellations: Cancellation[];
  variances: Variance[];
  /** When a person has heard that it will land, since it was confirmed. */
  reportedEta?: string;
  /** The day that its goods came, where a person has said so. */
  arrivedOn?: StatedTime;
  /** The invoices and credit notes that are matched to it. Absent until the first. */
  bills?: Bill[];
}

export function bookingFrom(
  order: Order<"authorized", BookAction>,
  { currency, exchangeRates, costTolerancePercent }: Policy,
  month: string,
): Booking {
  return {
    ...order,
    caseId: order.action.caseId,
    pricing: { currency, exchangeRates, costTolerancePercent, month },
    receipt: null,
    mismatch: null,
    carrierRecords: [],
    ruledOn: [],
    cancellations: [],
    variances: [],
  };
}

export function receiptFor(
  booking: Booking,
  { bookingReference, cost }: Confirmation,
  observed: Observation,
): Receipt {
  const hash = sha256Hex([booking.wireReference, bookingReference, cost.minor].join("\n"));
  const { basis, raw, observedAt } = observed;
  const id = `rcpt_${hash.slice(0, 20)}`;
  const particulars = particularsOf(booking, bookingReference);
  return { id, bookingReference, cost, basis, observedAt, raw, ...particulars };
}

/** From the carrier's record, so that a receipt that a manager attests has them too. */
function particularsOf({ carrierRecords }: Booking, reference: string): BookingDetails {
  const record = carrierRecords.find(({ bookingReference }) => bookingReference === reference);
  if (record?.status !== "booked") return {};
  const { status, bookingReference, cost, isOtherQuote, isOtherEquipment, ...particulars } = record;
  return particulars;
}

/** Null for a booking that was found at the carrier, until a manager has said. */
export function carriageOf({ action, foundAt, carriage }: Booking): Carriage | null {
  return carriage ?? (foundAt ? null : { units: action.units, eta: action.eta });
}

/** When its goods came, by a person's word or else by its tracking. */
export function arrivalOf(
  { id, arrivedOn }: Pick<Booking, "id" | "arrivedOn">,
  legs: TrackedLeg[],
): StatedTime | null {
  return arrivedOn ?? legs.find(({ bookingId }) => bookingId === id)?.deliveredAt ?? null;
}

/** When its goods came, or else when they are expected. */
export function landingOf(booking: Booking, legs: TrackedLeg[]): string | null {
  const [recovery] = recoveriesBy([booking]);
  if (!recovery) return null;
  return arrivalOf(booking, legs)?.iso ?? expectedOn(recovery, legs);
}

export function recoveriesBy(bookings: Booking[]): Recovery[] {
  return bookings
    .filter(({ status }) => status === "booked")
    .map(({ id, action, carriage, authorization, receipt, reportedEta, cover }) => ({
      bookingId: id,
      approvedAt: authorization.at,
      approvedEta: (carriage ?? action).eta,
      confirmedEta: receipt?.eta ?? null,
      ...(reportedEta && { reportedEta }),
      lines: cover?.lines ?? [],
    }));
}

/** Null unless it is booked, has not come, and is now expected after a promise that it was to keep. */
export function promiseMissedBy(booking: Booking, shipment: Shipment): StatedTime | null {
  const [recovery] = recoveriesBy([booking]);
  return recovery && !booking.arrivedOn ? promiseMissedOn(recovery, shipment) : null;
}

/** A booking that was made elsewhere is recorded later, so only its month is known for sure. */
export function earliestDayOf({ pricing }: Booking): string {
  return plusMs(`${pricing.month}-01`, -dayMs).slice(0, 10);
}

/** A slip in the year would have the goods land in good time. */
export function typedEtaRefusal(booking: Booking, eta?: StatedTime): Refusal | null {
  if (!eta || endOf(eta, "UTC") >= earliestDayOf(booking)) return null;
  return invalid(
    "eta_before_booking",
    `${eta.iso} is before it was booked. Check the date.`,
    "eta",
  );
}

export function unsettledCancellation(booking: Booking): Cancellation | undefined {
  return booking.cancellations.find(({ status }) => !cancellationLifecycle[status].settled);
}

export function isUnsettled(booking: Booking): boolean {
  return !bookingLifecycle[booking.status].settled || unsettledCancellation(booking) !== undefined;
}

/** Most worrying first. */
export const unsettledStages = [
  "mismatch",
  "booking_unknown",
  "cancellation_unknown",
  "awaiting_carrier_check",
  "awaiting_manual_order",
  "booking_in_progress",
  "cancellation_in_progress",
] as const;
export type Unsettled = (typeof unsettledStages)[number];

export function unsettledIn(bookings: Booking[]): Unsettled | null {
  const stages = bookings.filter(isUnsettled).map(stageOf);
  return unsettledStages.find((stage) => stages.includes(stage)) ?? null;
}

function stageOf(booking: Booking): Unsettled {
  const cancellation = unsettledCancellation(booking);
  if (booking.status === "mismatch") return "mismatch";
  if (booking.status === "unknown") return "booking_unknown";
  if (cancellation?.status === "unknown") return "cancellation_unknown";

  if (booking.dispatch.hold?.cause === "cannot_ask" && booking.status === "authorized") {
    return "awaiting_carrier_check";
  }
  const { status, action } = cancellation ?? booking;
  if (status === "authorized" && action.connector.type === "manual") return "awaiting_manual_order";
  return cancellation ? "cancellation_in_progress" : "booking_in_progress";
}

export function ordersOf(bookings: Booking[]): Order[] {
  return bookings.flatMap((booking) => [booking, ...booking.cancellations]);
}

/** Each booking and each of its cancellations, with the booking that it belongs to. */
export function ordersIn(bookings: Booking[]) {
  return bookings.flatMap((booking) =>
    [booking, ...booking.cancellations].map((order) => ({ booking, order })),
  );
}

export function orderIn(bookings: Booking[], orderId: string | null) {
  return ordersIn(bookings).find(({ order }) => order.id === orderId);
}

/** What is about the shipment itself, or about a recovery leg that is still booked. */
export function withoutDroppedLegs<Item extends { bookingId: string | null }>(
  items: Item[],
  bookings: Booking[],
): Item[] {
  const booked = bookings.filter(({ status }) => status === "booked").map(({ id }) => id);
  return items.filter(({ bookingId }) => !bookingId || booked.includes(bookingId));
}
