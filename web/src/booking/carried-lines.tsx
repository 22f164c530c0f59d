import { List, Spoiler, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { counted, formatStated } from "../ui/format.ts";

/** About five lines. */
const shownPx = 120;

/** Which goods must go on the booking, since no others count as recovered. */
export function CarriedLines({ booking: { carries } }: { booking: Schemas["Booking"] }) {
  if (carries.length === 0) return null;
  return (
    <div>
      <Text size="sm" c="dimmed">
        Goods on this booking
      </Text>
      <Spoiler maxHeight={shownPx} showLabel="Show all" hideLabel="Show fewer">
        <List size="sm" listStyleType="none" p={0}>
          {carries.map(({ lineId, units, promisedBy, item, customer, purchaseOrder }) => (
            <List.Item key={lineId}>
              {[
                counted(units, "unit"),
                item,
                customer,
                purchaseOrder && `order ${purchaseOrder}`,
                `promised by ${formatStated(promisedBy)}`,
              ]
                .filter(Boolean)
                .join(" · ")}
            </List.Item>
          ))}
        </List>
      </Spoiler>
    </div>
  );
}
