import { Text } from "@mantine/core";

/** Shows text from outside word for word, styled so that nobody takes it for ours. */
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
