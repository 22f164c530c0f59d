import { Badge } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";

export type Shipment = Schemas["Shipment"];

const colors = { under_way: "brand", delivered: "teal", cancelled: "gray" };

export function StateBadges({ state, missedPromise }: Shipment) {
  return (
    <>
      <Badge color={colors[state]}>{words(state)}</Badge>
      {missedPromise && <Badge color="red">Missed its promise</Badge>}
    </>
  );
}

export function ShipmentLink({ reference }: { reference: string }) {
  return (
    <TextLink to="/shipments/$reference" params={{ reference }} fw={600}>
      {reference}
    </TextLink>
  );
}

export function CaseLink({ id }: { id: string }) {
  return (
    <TextLink to="/cases/$id" params={{ id }}>
      {id}
    </TextLink>
  );
}

/** The earliest promise still to keep or, with none left, the earliest of all. */
export function nextPromise({ lines }: Shipment): string {
  const undelivered = lines.filter(({ deliveredAt }) => !deliveredAt);
  return (undelivered.length > 0 ? undelivered : lines)
    .map(({ promisedBy }) => promisedBy)
    .sort()[0] as string;
}
