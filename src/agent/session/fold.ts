import type { ToolResult } from "../../domain/agent/run.ts";
import type { VerifierVerdict } from "../../domain/decision/challenge.ts";
import type { Money } from "../../domain/money.ts";
import { type EventOf, type SessionEvent, textIn, withoutRepeats } from "./events.ts";
import { verdictIn, verifierName } from "./verdict.ts";

export type StopReason = EventOf<"session.status_idle">["stop_reason"]["type"];
type ToolUse = EventOf<"agent.tool_use" | "agent.custom_tool_use" | "agent.mcp_tool_use">;

export interface Call {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** A custom tool runs on this server, and the others run in Anthropic's sandbox. */
  isCustom: boolean;
  /** The thread is null for the coordinator's own calls. */
  threadId: string | null;
  permission: ToolUse["evaluated_permission"] | null;
  /** An idle event has listed the call as one that the session waits for. */
  isListed: boolean;
  confirmation: "allow" | "deny" | null;
  result: ToolResult | null;
  /** The call's thread has stopped waiting for it. */
  isAbandoned: boolean;
  /** The verdicts that the verifier had given when the call was made. */
  verdicts: VerifierVerdict[];
}

export interface Thread {
  id: string;
  agentName: string;
  status: "running" | "idle" | "terminated";
}

/** One evaluation of the write-up by the grader. */
export interface Round {
  /** The id of the event that began the round. */
  id: string;
  iteration: number;
  result: string | null;
  explanation: string | null;
}

/** A session's state, as folded from its events. */
export interface Session {
  status: "new" | "running" | "rescheduling" | "idle" | "terminated";
  stopReason: StopReason | null;
  /** Why the model refused, where it did and the service says. */
  stopExplanation: string | null;
  /** The session was interrupted, and has had no message since. */
  isInterrupted: boolean;
  error: EventOf<"session.error">["error"] | null;
  calls: Map<string, Call>;
  /** Subagents' threads. The grader's is never announced, so it is not among them. */
  threads: Map<string, Thread>;
  verdicts: VerifierVerdict[];
  rounds: Round[];
  /** A write-up has been asked for, and grading has not ended. */
  isWritingUp: boolean;
  cost: Money | null;
}

/** The fold ignores repeated events, so reading the history again changes nothing. */
export function foldSession(events: SessionEvent[]): Session {
  const session: Session = {
    status: "new",
    stopReason: null,
    stopExplanation: null,
    isInterrupted: false,
    error: null,
    calls: new Map(),
    threads: new Map(),
    verdicts: [],
    rounds: [],
    isWritingUp: false,
    cost: null,
  };
  for (const event of withoutRepeats(events)) {
    followStatus(session, event);
    followThreads(session, event);
    followCalls(session, event);
    followOutcome(session, event);
  }
  return session;
}

function followStatus(session: Session, event: SessionEvent): void {
  if (session.status === "terminated") return;
  switch (event.type) {
    case "user.message":
    case "user.define_outcome":
      Object.assign(session, { status: "running", stopReason: null, error: null });
      session.isInterrupted = false;
      break;
    case "user.interrupt":
      session.isInterrupted = true;
      break;
    case "session.status_running":
      Object.assign(session, { status: "running", stopReason: null, error: null });
      break;
    case "session.status_rescheduled":
      session.status = "rescheduling";
      break;
    case "session.status_idle":
      session.status = "idle";
      session.stopReason = event.stop_reason.type;
      session.stopExplanation = event.stop_details?.explanation ?? null;
      break;
    case "session.status_terminated":
    case "session.deleted":
      session.status = "terminated";
      break;
    case "session.error":
      session.error = event.error;
      break;
    case "session.usage": {
      const cost = event.usage.list_cost;
      if (cost) session.cost = { minor: Number(cost.amount), currency: cost.currency };
      break;
    }
  }
}

const threadStatusAfter = {
  "session.thread_status_running": "running",
  "session.thread_status_rescheduled": "running",
  "session.thread_status_idle": "idle",
  "session.thread_status_terminated": "terminated",
} as const;

function followThreads({ threads, verdicts }: Session, event: SessionEvent): void {
  switch (event.type) {
    case "session.thread_created": {
      const id = event.session_thread_id;
      threads.set(id, { id, agentName: event.agent_name, status: "running" });
      break;
    }
    case "session.thread_status_running":
    case "session.thread_status_rescheduled":
    case "session.thread_status_idle":
    case "session.thread_status_terminated": {
      const thread = threads.get(event.session_thread_id);
      if (thread) thread.status = threadStatusAfter[event.type];
      break;
    }
    case "agent.thread_message_received": {
      // The service names a thread's agent when it creates it. No model has a say in that.
      if (threads.get(event.from_session_thread_id)?.agentName !== verifierName) break;
      const verdict = verdictIn(textIn(event.content));
      if (verdict) verdicts.push({ ...verdict, eventId: event.id });
      break;
    }
  }
}

function followCalls(session: Session, event: SessionEvent): void {
  const { calls, threads } = session;
  switch (event.type) {
    case "agent.tool_use":
    case "agent.custom_tool_use":
    case "agent.mcp_tool_use":
      calls.set(event.id, callIn(event, session));
      break;
    case "user.tool_confirmation": {
      const call = calls.get(event.tool_use_id);
      if (call) call.confirmation ??= event.result;
      break;
    }
    case "agent.tool_result":
    case "user.tool_result":
      finish(calls.get(event.tool_use_id), event);
      break;
    case "agent.mcp_tool_result":
      finish(calls.get(event.mcp_tool_use_id), event);
      break;
    case "user.custom_tool_result":
      finish(calls.get(event.custom_tool_use_id), event);
      break;
    case "session.status_idle":
      // A child may still be waiting while its parent is idle. Only an interrupt stops them all.
      followIdle(session, event, (call) => call.threadId === null || session.isInterrupted);
      break;
    case "session.thread_status_idle":
      followIdle(session, event, (call) => call.threadId === event.session_thread_id);
      break;
    case "session.thread_status_terminated":
      abandon(session, (call) => call.threadId === event.session_thread_id);
      break;
    case "span.outcome_evaluation_end":
      abandon(session, (call) => call.threadId !== null && !threads.has(call.threadId));
      break;
    case "session.status_terminated":
    case "session.deleted":
      abandon(session, () => true);
      break;
  }
}

function callIn(event: ToolUse, { verdicts }: Session): Call {
  return {
    id: event.id,
    name: event.name,
    input: event.input,
    isCustom: event.type === "agent.custom_tool_use",
    threadId: event.session_thread_id || null,
    permission: event.evaluated_permission ?? null,
    isListed: false,
    confirmation: null,
    result: null,
    isAbandoned: false,
    verdicts: [...verdicts],
  };
}

function finish(
  call: Call | undefined,
  { content, is_error }: Pick<EventOf<"agent.tool_result">, "content" | "is_error">,
): void {
  if (call) call.result ??= { text: textIn(content), isError: is_error === true };
}

function followIdle(
  session: Session,
  { stop_reason: reason }: EventOf<"session.status_idle" | "session.thread_status_idle">,
  isOnThatThread: (call: Call) => boolean,
): void {
  if (reason.type === "requires_action") {
    for (const call of reason.event_ids.flatMap((id) => session.calls.get(id) ?? [])) {
      Object.assign(call, { isListed: true, isAbandoned: false });
    }
  } else if (reason.type !== "retries_exhausted") {
    abandon(session, isOnThatThread);
  }
}

function abandon({ calls }: Session, isAffected: (call: Call) => boolean): void {
  for (const call of calls.values()) call.isAbandoned ||= isAffected(call);
}

function followOutcome(session: Session, event: SessionEvent): void {
  switch (event.type) {
    case "user.define_outcome":
      session.isWritingUp = true;
      break;
    case "span.outcome_evaluation_start":
      session.rounds.push({
        id: event.id,
        iteration: event.iteration,
        result: null,
        explanation: null,
      });
      break;
    case "span.outcome_evaluation_end": {
      const { result, explanation } = event;
      const round = session.rounds.find(({ id }) => id === event.outcome_evaluation_start_id);
      if (round) Object.assign(round, { result, explanation });
      session.isWritingUp = result === "needs_revision";
      break;
    }
    case "session.status_idle": {
      const goesOn = ["end_turn", "requires_action"].includes(event.stop_reason.type);
      if (session.isInterrupted || !goesOn) session.isWritingUp = false;
      break;
    }
  }
}
