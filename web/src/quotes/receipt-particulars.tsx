import type { Schemas } from "../api/client.ts";
import { Copyable } from "../ui/copyable.tsx";
import { Fact } from "../ui/facts.tsx";
import { formatMoney, formatStated } from "../ui/format.ts";

type Booking = Schemas["Booking"];

/** What was charged beside what was approved, and all else that the carrier gave. For a `Facts`. */
export function ReceiptParticulars({ booking }: { booking: Booking }) {
  const { receipt, action } = booking;
  if (!receipt) return null;
  const charges = receipt.charges?.map(({ name, amount }) => `${name} ${formatMoney(amount)}`);
  const cost = formatMoney(receipt.cost);
  const approved = formatMoney(action.cost);

  return (
    <>
      <Fact
        label="Cost"
        note={receipt.costAssumed ? "As approved. The carrier states none." : charges?.join(", ")}
      >
        {cost === approved ? cost : `${cost}, against ${approved} approved`}
      </Fact>
      <Fact label="Tracking">
        {receipt.trackingNumber && <Copyable>{receipt.trackingNumber}</Copyable>}
      </Fact>
      <Fact label="Planned arrival">{receipt.eta && formatStated(receipt.eta)}</Fact>
    </>
  );
}
