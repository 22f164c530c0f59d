import { z } from "zod";
import type { Confirmation, Refund } from "../../domain/booking/connector.ts";
import { type Money, roundedMoney } from "../../domain/money.ts";
import { orNull, reference, strictly, totalIn } from "../wire.ts";

// A shipment's `status` is "unknown" before it is bought and after. These fields are what tell.

export const unbought = z.object({
  id: reference,
  selected_rate: z.null(),
  postage_label: z.null(),
  tracking_code: z.null(),
});

/** EasyPost keeps its accounts in dollars, whatever a rate is in. */
const fee = z.object({
  type: reference,
  amount: z.string().transform(strictly((amount) => roundedMoney(amount, "USD"))),
  charged: z.boolean(),
  refunded: z.boolean(),
});

export const bought = z.object({
  id: reference,
  selected_rate: z.object({ id: reference, rate: z.string(), currency: z.string() }).transform(
    strictly(({ id, rate, currency }) => {
      const price = roundedMoney(rate, currency);
      return price && { id, price };
    }),
  ),
  postage_label: z.object({ label_url: orNull(z.string()), label_file_type: orNull(z.string()) }),
  tracking_code: reference,
  status: orNull(z.string()),
  fees: z.array(fee),
  refund_status: z.enum(["submitted", "refunded", "rejected", "not_applicable"]).nullable(),
});
export type Bought = z.output<typeof bought>;

export function confirmationOf(shipment: Bought, approvedRateId: string): Confirmation {
  const charges = chargesOn(shipment).map(({ name, amount }) => ({ name, amount }));
  return {
    bookingReference: shipment.id,
    cost: totalOf(charges, shipment),
    trackingNumber: shipment.tracking_code,
    hasLabel: shipment.postage_label.label_url !== null,
    charges,
    ...(shipment.selected_rate.id !== approvedRateId && { isOtherQuote: true }),
  };
}

/** The label is void from the moment that a refund is submitted. The money takes weeks. */
export function refundOf(shipment: Bought): Refund | null {
  if (shipment.refund_status === "submitted") return { status: "pending", amount: null };
  if (shipment.refund_status === "not_applicable") return unbilledRefundOf(shipment);
  return shipment.refund_status === "refunded" ? postageRefund(shipment) : null;
}

/** Any other status, "failure" and "error" among them, may follow a scan. */
const unscannedStatuses = ["unknown", "pre_transit", "cancelled"];

/**
 * A carrier that bills on the first scan has nothing to refund, and answers "not_applicable" for
 * good. An unused label then costs only what EasyPost itself has charged. A used one stands.
 */
function unbilledRefundOf(shipment: Bought): Refund | null {
  if (!unscannedStatuses.includes(shipment.status ?? "unknown")) return null;
  const isPaid = shipment.fees.some((fee) => isPostage(fee) && fee.charged && !fee.refunded);
  return isPaid ? { status: "rejected", amount: null } : postageRefund(shipment);
}

function postageRefund(shipment: Bought): Refund {
  const returned = chargesOn(shipment).filter(({ isRefunded }) => isRefunded);
  return { status: "refunded", amount: totalOf(returned, shipment) };
}

const isPostage = ({ type }: { type: string }) => type === "PostageFee";

function chargesOn({ fees, selected_rate: { price } }: Bought) {
  const charged = fees.filter(({ charged, refunded }) => charged || refunded);
  // Postage that the carrier bills for itself is not among the fees, and is paid all the same.
  const postage = charged.find(isPostage)?.amount;
  return [
    {
      name: "Postage",
      amount: postage?.currency === price.currency ? postage : price,
      isRefunded: true,
    },
    ...charged
      .filter((each) => !isPostage(each) && each.amount.minor > 0)
      .map(({ type, amount, refunded }) => ({
        name: type.replace(/(.)Fee$/, "$1 fee"),
        amount,
        isRefunded: refunded,
      })),
  ];
}

function totalOf(charges: { amount: Money }[], { selected_rate: { price } }: Bought): Money {
  return totalIn(
    price.currency,
    charges.map(({ amount }) => amount),
  );
}
