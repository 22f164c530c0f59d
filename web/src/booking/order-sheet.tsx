import { Alert, Text } from "@mantine/core";
import { IconPhone } from "@tabler/icons-react";
import { OrderLetter } from "../mail/order-mail.tsx";
import { Copyable } from "../ui/copyable.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatEta, formatMoney, formatRoute } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";
import type { Order } from "./order-badge.tsx";

/** What to say on the phone, or to send. It appears only once somebody has taken the order. */
export function OrderSheet({ order, caseId }: { order: Order; caseId: string }) {
  const { action } = order;
  if (action.connector.type !== "manual" || order.status !== "acknowledged") return null;

  if (action.message) return <OrderLetter order={order} caseId={caseId} />;

  return (
    <Alert
      color="violet"
      icon={<IconPhone />}
      title="Whoever took this order: ask for exactly this, once"
      role="note"
    >
      <Facts>
        <Fact label="From">{action.provider}</Fact>
        {action.kind === "book" ? (
          <>
            <Fact label="Book">
              {counted(action.units, "unit")} of {action.shipmentReference} by{" "}
              {action.mode.toLowerCase()}
            </Fact>
            <Fact label="Route">{formatRoute(action)}</Fact>
            <Fact label="To arrive">{formatEta(action.eta)}</Fact>
            <Fact label="Price">{formatMoney(action.cost)}</Fact>
            <Fact label="Quote">
              {action.quoteId}, version {action.quoteVersion}, valid until{" "}
              <Timestamp at={action.quoteExpiresAt} />
            </Fact>
          </>
        ) : (
          <Fact label="Cancel">{action.bookingReference}</Fact>
        )}
        <Fact label="Our reference">
          <Copyable>{order.wireReference}</Copyable>
        </Fact>
      </Facts>
      {action.kind === "book" && (
        <Text size="sm" mt="xs">
          Give our reference first. If they have it already, order nothing, and record that booking.
        </Text>
      )}
    </Alert>
  );
}
