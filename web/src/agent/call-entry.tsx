import { Badge, Code, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import classes from "./agent.module.css";
import { Verbatim } from "./verbatim.tsx";

type Call = Extract<Schemas["AgentEntry"], { kind: "call" }>;

const states: Record<Call["state"], { label: string; color: string }> = {
  running: { label: "Running", color: "brand" },
  waiting: { label: "Waiting", color: "violet" },
  done: { label: "Answered", color: "gray" },
  error: { label: "Turned down", color: "orange" },
  denied: { label: "Denied", color: "red" },
  refused: { label: "Refused", color: "red" },
  dropped: { label: "Dropped", color: "gray" },
};

export function CallEntry({ call }: { call: Call }) {
  const { label, color } = states[call.state];
  return (
    <details className={classes.call}>
      <summary>
        {call.from} called <Code>{call.tool}</Code>{" "}
        <Badge color={color} size="sm">
          {label}
        </Badge>{" "}
        {call.ruling}
      </summary>
      <Stack gap={4} mt={4}>
        <Text size="xs">Input, as the model wrote it</Text>
        <Verbatim>{call.input}</Verbatim>
        {call.result !== null && (
          <>
            <Text size="xs">Result</Text>
            <Verbatim>{call.result}</Verbatim>
          </>
        )}
      </Stack>
    </details>
  );
}
