import { Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";

type Match = Schemas["Match"];

const labels: Record<Match["kind"], string> = {
  reference: "Reference",
  case: "Case",
  shipment: "Shipment number",
  carrier_reference: "Carrier's reference",
  booking: "Booking",
  bill_of_lading: "B/L",
  container: "Container",
  tracking_number: "Tracking number",
  purchase_order: "PO",
  other: "Other reference",
  recovery_booking: "Recovery booking",
  forwarder: "Quoted or booked with",
  customer: "Customer",
  item: "Goods",
  vessel: "Vessel",
  supplier: "Supplier",
  carrier: "Carrier",
  origin: "From",
  destination: "To",
  mode: "By",
};

/** What a search found in a row. */
export function Matched({ matched }: { matched: Match[] }) {
  return matched.map(({ kind, value }) => (
    <Text key={`${kind} ${value}`} size="xs" lineClamp={2}>
      {labels[kind]} <strong>{value}</strong>
    </Text>
  ));
}
