import type { Answer } from "../domain/agent/run.ts";
import type { Challenge } from "../domain/decision/challenge.ts";
import type { StoredRequest } from "../store/agent/conversation.ts";
import type { RunRecord } from "./read-run.ts";
import { type SessionEvent, textIn } from "./session/events.ts";
import type { Call, Session } from "./session/fold.ts";
import { countAlike, eventFor } from "./session/outgoing.ts";
import { openCalls } from "./session/pending.ts";
import { verifierName } from "./session/verdict.ts";
import { describeError, describeRound, describeStop } from "./session/wording.ts";

export const callStates = [
  "running",
  "waiting",
  "done",
  "error",
  "denied",
  "refused",
  "dropped",
] as const;

/** `text` and `explanation` may be a model's words. `notice`, `summary` and `ruling` are ours. */
export type Entry = { id: string } & (
  | { kind: "request"; by: string | null; text: string }
  | {
      kind: "advice";
      from: string;
      to: string | null;
      text: string;
      verdict: Challenge["verdict"] | null;
    }
  | {
      kind: "call";
      from: string;
      tool: string;
      input: string;
      state: (typeof callStates)[number];
      ruling: string | null;
      result: string | null;
    }
  | {
      kind: "round";
      number: number;
      result: string | null;
      summary: string;
      explanation: string | null;
    }
  | { kind: "notice"; notice: string; isProblem: boolean }
);

interface Sources extends RunRecord {
  answers: Map<string, Answer>;
  requests: StoredRequest[];
}

const resultLengthMax = 4000;

/** The grader's thread is the only one that the service never announces. */
export function speakerOn(threadId: string | null, { threads }: Session): string {
  if (threadId === null) return "Coordinator";
  const thread = threads.get(threadId);
  if (!thread) return "Grader";
  return thread.agentName === verifierName ? "Verifier" : "Another agent";
}

export function transcriptOf(sources: Sources): Entry[] {
  return sources.events.flatMap((event) => entryFor(event, sources) ?? []);
}

function entryFor(event: SessionEvent, sources: Sources): Entry | undefined {
  const { session } = sources;
  const { id } = event;
  const notice = (text: string, isProblem: boolean): Entry => ({
    id,
    kind: "notice",
    notice: text,
    isProblem,
  });
  const advice = { id, kind: "advice", from: "Coordinator", to: null, verdict: null } as const;

  switch (event.type) {
    case "user.message":
      return { id, kind: "request", by: senderOf(event, sources), text: textIn(event.content) };
    case "user.interrupt":
      return notice(`${senderOf(event, sources) ?? "Somebody"} stopped the agent.`, false);
    case "user.define_outcome":
      return notice("The agent was asked to write the case up for the grader.", false);
    case "agent.message":
      return { ...advice, text: textIn(event.content) };
    case "agent.thread_message_sent":
      return {
        ...advice,
        to: speakerOn(event.to_session_thread_id, session),
        text: textIn(event.content),
      };
    case "agent.thread_message_received": {
      const verdict = session.verdicts.find(({ eventId }) => eventId === id)?.verdict ?? null;
      const from = speakerOn(event.from_session_thread_id, session);
      return { ...advice, from, to: "Coordinator", text: textIn(event.content), verdict };
    }
    case "agent.tool_use":
    case "agent.custom_tool_use":
    case "agent.mcp_tool_use": {
      const call = session.calls.get(id);
      return call && callEntry(call, sources);
    }
    case "span.outcome_evaluation_start": {
      const { result = null, explanation = null } =
        session.rounds.find((round) => round.id === id) ?? {};
      return {
        id,
        kind: "round",
        number: event.iteration + 1,
        result,
        summary: describeRound(result),
        explanation,
      };
    }
    case "session.error":
      return notice(describeError(event.error), true);
    case "session.status_idle": {
      const reason = event.stop_reason.type;
      const isOrdinary = reason === "end_turn" || reason === "requires_action";
      return isOrdinary
        ? undefined
        : notice(describeStop(reason, event.stop_details?.explanation), true);
    }
    default:
      return undefined;
  }
}

/** Returns null for an event sent from elsewhere, such as Anthropic's own console. */
function senderOf(event: SessionEvent, { run, events, requests }: Sources): string | null {
  const earlier = events.slice(0, events.indexOf(event));
  const request = requests.find((each) => {
    const sent = eventFor(each, run);
    const wasTaken = each.status !== "refused" && countAlike(sent, [event]) === 1;
    return wasTaken && countAlike(sent, earlier) === each.alike_before;
  });
  return request?.record.by?.name ?? null;
}

function callEntry(call: Call, { session, answers }: Sources): Entry {
  const answer = answers.get(call.id);
  const result = call.result?.text;
  return {
    id: call.id,
    kind: "call",
    from: speakerOn(call.threadId, session),
    tool: call.name,
    input: JSON.stringify(call.input, null, 2),
    state: stateOf(call, answer, session),
    ruling: answer?.ruling?.message ?? null,
    result:
      result && result.length > resultLengthMax
        ? `${result.slice(0, resultLengthMax)}…`
        : (result ?? null),
  };
}

function stateOf(
  call: Call,
  answer: Answer | undefined,
  session: Session,
): (typeof callStates)[number] {
  const ruling = answer?.ruling;
  if (ruling && !ruling.allow) return ruling.by ? "denied" : "refused";
  if (call.permission === "deny" || call.confirmation === "deny") return "refused";
  // At an interrupt, the service closes an unanswered call with an error result of its own.
  if (call.result && call.permission === "ask" && !call.confirmation) return "dropped";
  if (call.result) return call.result.isError ? "error" : "done";
  // A child's own tools report to its own thread, which this log does not hold.
  const wasRun = !call.isCustom && (call.confirmation === "allow" || call.permission === "allow");
  if (call.isAbandoned) return wasRun ? "done" : "dropped";
  return call.permission !== "allow" && !ruling && openCalls(session).includes(call)
    ? "waiting"
    : "running";
}
