import { List } from "@mantine/core";
import type { Schemas } from "../api/client.ts";

/** How a cost follows from a rate. */
export function Working({ working }: Pick<Schemas["Split"], "working">) {
  return (
    <List size="xs" listStyleType="none" p={0} aria-label="How it was worked out">
      {working.map((step) => (
        <List.Item key={step}>{step}</List.Item>
      ))}
    </List>
  );
}
