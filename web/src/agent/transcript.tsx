import { Badge, Box, Group, Text } from "@mantine/core";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Schemas } from "../api/client.ts";
import { words } from "../ui/format.ts";
import classes from "./agent.module.css";
import { CallEntry } from "./call-entry.tsx";
import { ModelText } from "./model-text.tsx";
import type { Run } from "./queries.ts";

const unsentNames: Record<Run["unsent"][number]["kind"], string> = {
  brief: "The brief",
  say: "A message",
  ask_again: "The request to ask again",
  write_up: "The request for a write-up",
  interrupt: "The request to stop",
};

export function Transcript({ run: { transcript, unsent } }: { run: Run }) {
  const pane = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);

  // It follows the run, unless the reader has scrolled back.
  useLayoutEffect(() => {
    if (pane.current && isAtEnd.current) pane.current.scrollTop = pane.current.scrollHeight;
  });

  return (
    <Box
      ref={pane}
      className={classes.transcript}
      role="log"
      aria-label="Transcript"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < 24;
      }}
    >
      {transcript.map((entry) => (
        <Entry key={entry.id} entry={entry} />
      ))}
      {unsent.map(({ id, kind, text, problem }) => (
        <Text key={id} size="xs" c={problem ? "red" : "dimmed"}>
          {unsentNames[kind]} {problem ? `was not taken. ${problem}` : "is waiting to be sent."}
          {text && ` “${text}”`}
        </Text>
      ))}
    </Box>
  );
}

function Entry({ entry }: { entry: Schemas["AgentEntry"] }) {
  switch (entry.kind) {
    case "request":
      return (
        <Said by={entry.by ?? "Somebody outside the desk"} className={classes.request}>
          <Text size="sm" className={classes.verbatim} dir="auto">
            {entry.text}
          </Text>
        </Said>
      );
    case "advice": {
      const { from, to, text, verdict } = entry;
      const badge = verdict && (
        <Badge color={verdict === "APPROVE" ? "teal" : "orange"}>{verdict}</Badge>
      );
      return (
        <Said by={to ? `${from} to ${to.toLowerCase()}` : from} badge={badge} isAdvice>
          <ModelText>{text}</ModelText>
        </Said>
      );
    }
    case "call":
      return <CallEntry call={entry} />;
    case "round": {
      const { number, result, summary, explanation } = entry;
      const badge = result && (
        <Badge color={result === "satisfied" ? "teal" : "orange"}>{words(result)}</Badge>
      );
      return (
        <Said by={`Grader, round ${number}`} badge={badge} isAdvice>
          {explanation ? <ModelText>{explanation}</ModelText> : <Text size="sm">{summary}</Text>}
        </Said>
      );
    }
    case "notice":
      return (
        <Text size="xs" ta="center" c={entry.isProblem ? "red" : "dimmed"}>
          {entry.notice}
        </Text>
      );
  }
}

interface SaidProps {
  by: string;
  badge?: ReactNode;
  isAdvice?: boolean;
  className?: string;
  children: ReactNode;
}

function Said({ by, badge, isAdvice, className = classes.advice, children }: SaidProps) {
  return (
    <Box className={className}>
      <Group gap={6} mb={2}>
        <Text size="xs" fw={600}>
          {by}
        </Text>
        {isAdvice && (
          <Text size="xs" c="dimmed">
            Advice from a model
          </Text>
        )}
        {badge}
      </Group>
      {children}
    </Box>
  );
}
