// The cells that the queue and the list of shipments share.
import { type MantineBreakpoint, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { firstOf, lateness, purchaseOrdersOf } from "./wording.ts";

type Listed = Pick<Schemas["QueueRow"], "daysLate" | "goods" | "purchaseOrders">;

interface CellProps {
  /** The narrowest screen that has room for it. */
  from?: MantineBreakpoint;
  align?: "right";
  note?: ReactNode;
  children?: ReactNode;
}

export function Cell({ from, align, note, children }: CellProps) {
  return (
    <Table.Td visibleFrom={from} ta={align} style={{ overflowWrap: "anywhere" }}>
      {children}
      <Text size="xs" c="dimmed" lineClamp={2}>
        {note}
      </Text>
    </Table.Td>
  );
}

export function Goods({ row, from }: { row: Listed; from: MantineBreakpoint }) {
  return (
    <Cell from={from} note={purchaseOrdersOf(row.purchaseOrders)}>
      <Text inherit lineClamp={4} title={row.goods.slice(0, 20).join("\n")}>
        {firstOf(row.goods)}
      </Text>
    </Cell>
  );
}

/** The days late, the goods and the PO, for a screen too narrow to give them columns. */
export function InBrief({ row, hiddenFrom }: { row: Listed; hiddenFrom: MantineBreakpoint }) {
  const { daysLate, goods, purchaseOrders } = row;
  const facts = [daysLate && lateness(daysLate), purchaseOrdersOf(purchaseOrders), firstOf(goods)];
  return (
    <Text size="xs" c="dimmed" lineClamp={4} hiddenFrom={hiddenFrom}>
      {facts.filter(Boolean).join(" · ")}
    </Text>
  );
}
