import { EventEmitter, once } from "node:events";
import type { ServerResponse } from "node:http";
import type { BetaManagedAgentsFileResource } from "@anthropic-ai/sdk/resources/beta/sessions/resources";
import type {
  BetaManagedAgentsSession,
  SessionCreateParams,
} from "@anthropic-ai/sdk/resources/beta/sessions/sessions";
import type { EventOf, OutgoingEvent, SessionEvent } from "../../src/agent/session/events.ts";
import type { AgentVersion } from "./registry.ts";
import { insist, newId, timestamp } from "./wire.ts";

export type Unstamped<Event = SessionEvent> = Event extends unknown
  ? Omit<Event, "id" | "processed_at">
  : never;
export type Heard = EventOf<"user.message" | "user.define_outcome">;

export interface WaitingCall {
  threadId: string | null;
  awaits: "confirmation" | "result" | "nothing";
  isCustom: boolean;
  confirmation?: EventOf<"user.tool_confirmation">;
  result?: EventOf<"user.custom_tool_result">;
}

/** What a test may do between one event and the next. */
export type AfterEvent = (event: SessionEvent, session: Session) => unknown;

/** A stream shows each of these twice: while it is queued, and once it is processed. */
const queuedTypes = ["user.message", "user.interrupt", "user.tool_confirmation"];

/** One session's log, its streams, and the rules on what a client may send to it. */
export class Session {
  readonly id = newId("sesn");
  readonly createdAt = timestamp();
  readonly events: SessionEvent[] = [];
  readonly streams = new Set<ServerResponse>();
  readonly resources: BetaManagedAgentsFileResource[] = [];
  /** The sandbox, by path. */
  readonly disk = new Map<string, Buffer>();
  readonly calls = new Map<string, WaitingCall>();
  readonly inbox: Heard[] = [];
  readonly params: SessionCreateParams;
  readonly agent: AgentVersion;

  status: BetaManagedAgentsSession["status"] = "idle";
  archivedAt: string | null = null;
  costMinor = 0;
  isInterrupted = false;
  hasOutcome = false;

  #afterEvent: AfterEvent;
  #pause: Promise<unknown> = Promise.resolve();
  #news = new EventEmitter();

  constructor(params: SessionCreateParams, agent: AgentVersion, afterEvent: AfterEvent) {
    this.params = params;
    this.agent = agent;
    this.#afterEvent = afterEvent;
  }

  get isOverBudget(): boolean {
    return this.costMinor >= Number(this.params.budget?.max_list_cost.amount ?? Infinity);
  }

  get #isPausedAtBudget(): boolean {
    const idle = this.events.findLast((event) => event.type === "session.status_idle");
    return idle?.stop_reason.type === "budget_reached";
  }

  /** The fields of the real resource that a client has any use for. */
  get resource() {
    return {
      type: "session",
      id: this.id,
      status: this.status,
      created_at: this.createdAt,
      archived_at: this.archivedAt,
      metadata: this.params.metadata ?? {},
      resources: this.resources,
    } satisfies Partial<BetaManagedAgentsSession>;
  }

  /** Goes to the streams that are open now. One that opens later is told nothing of it. */
  record<Event extends Unstamped>(unstamped: Event, id = newId("sevt")) {
    const event = { ...unstamped, id, processed_at: timestamp() };
    this.events.push(event);
    const sightings = queuedTypes.includes(event.type)
      ? [{ ...event, processed_at: null }, event]
      : [event];
    for (const stream of this.streams) {
      for (const each of sightings) {
        stream.write(`event: ${event.type}\ndata: ${JSON.stringify(each)}\n\n`);
      }
    }
    this.#pause = this.#pause.then(() => this.#afterEvent(event, this));
    return event;
  }

  async emit(event: Unstamped, id?: string): Promise<string> {
    await this.#pause;
    const recorded = this.record(event, id);
    await this.#pause;
    return recorded.id;
  }

  async until(holds: () => unknown): Promise<void> {
    while (!holds()) await once(this.#news, "sent");
  }

  cutStreams(): void {
    for (const stream of this.streams) stream.destroy();
    this.streams.clear();
  }

  accept(sent: OutgoingEvent): SessionEvent {
    insist(this.status !== "terminated" && !this.archivedAt, "The session is over.");
    insist(
      sent.type === "user.interrupt" || !("session_thread_id" in sent),
      "Unknown field session_thread_id.",
    );
    const event = this.#take(sent);
    this.#news.emit("sent");
    return event;
  }

  #take(sent: OutgoingEvent): SessionEvent {
    switch (sent.type) {
      case "user.interrupt":
        // A session that has paused at its budget accepts an interrupt, and ignores it.
        if (this.#isPausedAtBudget) return { ...sent, id: newId("sevt"), processed_at: null };
        this.isInterrupted = true;
        return this.record(sent);
      case "user.message":
        this.#insistOnListening();
        return this.#queue(this.record(sent));
      case "user.define_outcome":
        this.#insistOnListening();
        insist(!this.hasOutcome, "An outcome is under way already.");
        this.hasOutcome = true;
        return this.#queue(this.record({ max_iterations: 3, ...sent, outcome_id: newId("outc") }));
      case "user.tool_confirmation": {
        const call = this.calls.get(sent.tool_use_id);
        insist(call?.awaits === "confirmation", "That call is not waiting for a confirmation.");
        insist(sent.result === "deny" || !sent.deny_message, "deny_message goes only with deny.");
        call.awaits = call.isCustom && sent.result === "allow" ? "result" : "nothing";
        call.confirmation = this.record({ ...sent, session_thread_id: call.threadId });
        return call.confirmation;
      }
      case "user.custom_tool_result": {
        const call = this.calls.get(sent.custom_tool_use_id);
        insist(call?.awaits === "result", "That call is not waiting for a result.");
        call.awaits = "nothing";
        call.result = this.record({ ...sent, session_thread_id: call.threadId });
        return call.result;
      }
      default:
        insist(false, `${sent.type} is not for this kind of session.`);
    }
  }

  #insistOnListening(): void {
    const waiting = [...this.calls]
      .filter(([, call]) => call.awaits !== "nothing")
      .map(([id]) => id);
    insist(waiting.length === 0, `The session is waiting on responses to events ${waiting}.`);
    insist(!this.isOverBudget, "The session has reached its budget.");
  }

  #queue(heard: Heard): Heard {
    this.inbox.push(heard);
    return heard;
  }
}
