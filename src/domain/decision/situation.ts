import { type Booking, isUnsettled } from "../booking/booking.ts";
import { type ConnectorProfile, reachesPerson } from "../booking/capabilities.ts";
import { spendOf } from "../booking/spend.ts";
import type { Case } from "../case/case.ts";
import type { Shipment } from "../case/shipment.ts";
import { sum } from "../lists.ts";
import { inBaseMinor } from "../money.ts";
import type { Instant } from "../time.ts";
import type { BookAction } from "./action.ts";
import type { SharedQuoteBar } from "./capacity.ts";
import type { Option } from "./option.ts";
import type { Policy } from "./policy.ts";

/** All that a decision may rest on. Given the same, the rules decide the same a year later. */
export interface Situation {
  now: Instant;
  policy: Policy;
  shipment: Shipment;
  case: Case;
  options: Option[];
  commitments: Commitments;
  connectors: ConnectorProfile[];
}

/** What has been bought already, in minor units of the policy's currency. */
export interface Commitments {
  shipmentSpendMinor: number;
  monthSpendMinor: number;
  bookedOptionIds: string[];
  unsettledBookingId: string | null;
  /** Carriers' drafts that a request to buy has gone out on. Left out where there are none. */
  spentHandles?: string[];
  /** The quotes whose order was refused by phone or e-mail. Left out where there are none. */
  declinedOptionIds?: string[];
  /** The wire reference of the next purchase, where a quote is ordered by a message that names it. */
  nextReference?: string;
  /** The options that a quote shared with other cases no longer allows. Left out where none is. */
  sharedQuoteBars?: Record<string, SharedQuoteBar>;
}

export function commitmentsOf(bookings: Booking[], monthSpendMinor: number): Commitments {
  const standing = bookings.filter((each) => each.status === "booked" || isUnsettled(each));
  const sent = bookings.filter(({ dispatch }) => dispatch.attempts > 0);
  const spentHandles = sent.flatMap(({ action }) => action.handle ?? []);
  const declinedOptionIds = bookings.filter(isRefusedInWords).map(({ action }) => action.optionId);
  return {
    ...(declinedOptionIds.length > 0 && { declinedOptionIds }),
    ...(spentHandles.length > 0 && { spentHandles }),
    shipmentSpendMinor: sum(bookings.map(spendOf)),
    monthSpendMinor,
    bookedOptionIds: standing.map(({ action }) => action.optionId),
    unsettledBookingId: bookings.find(isUnsettled)?.id ?? null,
  };
}

/** A system also declines for a wrong password, which says nothing of the quote. */
function isRefusedInWords({ status, action, dispatch }: Booking): boolean {
  return (
    status === "declined" && reachesPerson(action.connector) && Boolean(dispatch.acknowledgedAt)
  );
}

export function connectorNamed(name: string, situation: Pick<Situation, "connectors">) {
  return situation.connectors.find((connector) => connector.name === name);
}

/** The shipment's whole spend once this action is bought, so that splitting gets round nothing. */
export function totalSpendMinor(action: BookAction, { policy, commitments }: Situation): number {
  return commitments.shipmentSpendMinor + (inBaseMinor(action.cost, policy) ?? Infinity);
}
