import type { Run, RunRequest } from "../../domain/agent/run.ts";
import { prompt } from "../prompts.ts";
import { type OutgoingEvent, type SessionEvent, textIn } from "./events.ts";

const gradingRoundsMax = 3;

interface Numbered {
  id: number;
  record: RunRequest;
}

/** Each write-up is graded against a record of its own, since a mounted file cannot be replaced. */
export function recordFileOf({ id }: Numbered): string {
  return `record-${id}.json`;
}

export function eventFor(request: Numbered, { caseId }: Run): OutgoingEvent {
  const { kind, text, despite } = request.record;
  const saying = (...parts: (string | null)[]): OutgoingEvent => ({
    type: "user.message",
    content: [{ type: "text", text: parts.filter(Boolean).join("\n\n") }],
  });

  switch (kind) {
    case "interrupt":
      return { type: "user.interrupt" };
    case "brief":
      return saying(prompt("brief", { caseId }));
    case "say":
      return saying(text);
    case "ask_again":
      return saying(prompt("ask-again", { denied: despite.join(" and ") }), text);
    case "write_up": {
      const values = { caseId, recordPath: `/mnt/session/uploads/${recordFileOf(request)}` };
      return {
        type: "user.define_outcome",
        description: [prompt("write-up", values), text].filter(Boolean).join("\n\n"),
        rubric: { type: "text", content: prompt("rubric", values) },
        max_iterations: gradingRoundsMax,
      };
    }
  }
}

/** Sent events carry no id of ours, so one has arrived when the count of its like goes up. */
export function countAlike(event: OutgoingEvent, log: SessionEvent[]): number {
  const wordsOf = (each: OutgoingEvent | SessionEvent) =>
    each.type === "user.message" ? textIn(each.content).trim() : null;
  return log.filter((each) => each.type === event.type && wordsOf(each) === wordsOf(event)).length;
}
