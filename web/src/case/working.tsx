import { List } from "@mantine/core";
import type { Schemas } from "../api/client.ts";

/** How a split's units and cost follow from its rate. */
export function Working({ working }: Schemas["Split"]) {
  return (
    <List size="xs" listStyleType="none" p={0} aria-label="How it was worked out">
      {working.map((step) => (
        <List.Item key={step}>{step}</List.Item>
      ))}
    </List>
  );
}
