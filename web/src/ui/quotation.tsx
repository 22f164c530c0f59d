import { Text } from "@mantine/core";

/** Text from outside, verbatim and plainly not ours. */
export function Quotation({ children }: { children: string }) {
  return (
    <Text
      component="blockquote"
      size="sm"
      fs="italic"
      pl="sm"
      dir="auto"
      style={{
        borderLeft: "3px solid var(--mantine-color-default-border)",
        whiteSpace: "pre-wrap",
        overflowWrap: "anywhere",
      }}
    >
      {children}
    </Text>
  );
}
