import { setTimeout as sleep } from "node:timers/promises";
import { type EventOf, textIn } from "../../src/agent/session/events.ts";
import type { Files } from "./files.ts";
import { type AgentVersion, builtInTools, permissionFor, type Registry } from "./registry.ts";
import type { Heard, Session, WaitingCall } from "./session.ts";
import { known, newId } from "./wire.ts";

type StopReason = EventOf<"session.status_idle">["stop_reason"];
type Permission = EventOf<"agent.tool_use">["evaluated_permission"];

/** Stands in for the model for one turn. */
export type Script = (stage: Stage, heard: Heard) => Promise<unknown>;

export interface Theatre {
  session: Session;
  registry: Registry;
  files: Files;
  /** Before each step, so that a person can watch. */
  stepMs: number;
}

export interface Outcome {
  text: string;
  isError: boolean;
}

/** Ends the turn, for this reason. */
export class Halt extends Error {
  readonly reason: StopReason;

  constructor(reason: StopReason) {
    super(reason.type);
    this.reason = reason;
  }
}

const outputsFolder = "/mnt/session/outputs/";
const stepCostMinor = 2;
const noTokens = {
  input_tokens: 0,
  output_tokens: 0,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
};
const blocks = (text: string) => [{ type: "text" as const, text }];

/** What a script can make one thread do. It emits the events that the service would. */
export class Stage {
  readonly session: Session;
  #theatre: Theatre;
  #agent: AgentVersion;
  #thread: string | null;

  constructor(theatre: Theatre, agent = theatre.session.agent, thread: string | null = null) {
    this.session = theatre.session;
    this.#theatre = theatre;
    this.#agent = agent;
    this.#thread = thread;
  }

  async say(text: string): Promise<void> {
    await this.#step();
    await this.session.emit({ type: "agent.message", content: blocks(text) });
  }

  /** Its permission comes from the agent's definition, unless a test overrules that. */
  async call(
    name: string,
    input: Record<string, unknown> = {},
    overrule?: { permission: Permission },
  ): Promise<Outcome> {
    await this.#step();
    const { session } = this;
    const id = newId("sevt");
    const isCustom = !builtInTools.includes(name);
    const permission = overrule ? overrule.permission : permissionFor(this.#agent, name);
    const call: WaitingCall = {
      threadId: this.#thread,
      isCustom,
      awaits: awaited(permission, isCustom),
    };
    session.calls.set(id, call);

    // Of a child's calls, the session's own stream shows only those that need the client.
    if (!this.#thread || call.awaits !== "nothing") {
      const use = {
        name,
        input,
        evaluated_permission: permission,
        session_thread_id: call.threadId,
      };
      await session.emit(
        { type: isCustom ? "agent.custom_tool_use" : "agent.tool_use", ...use },
        id,
      );
    }
    if (awaited(permission, isCustom) !== "nothing") await this.#waitFor(id, call);
    if (call.result)
      return { text: textIn(call.result.content), isError: call.result.is_error === true };

    const isDenied = permission === "deny" || call.confirmation?.result === "deny";
    const outcome = isDenied
      ? { text: call.confirmation?.deny_message ?? "Permission denied.", isError: true }
      : this.#runBuiltIn(name, input);
    await this.#close(id, call, outcome);
    return outcome;
  }

  /** A child's results go to its own thread, and not to the session's stream. */
  async #close(id: string, { isCustom }: WaitingCall, { text, isError }: Outcome): Promise<void> {
    if (this.#thread) return;
    const closing = { content: blocks(text), is_error: isError };
    await this.session.emit(
      isCustom
        ? { type: "user.custom_tool_result", custom_tool_use_id: id, ...closing }
        : { type: "agent.tool_result", tool_use_id: id, ...closing },
    );
  }

  /** Hands a task to the first agent of the roster, or to one that a test makes up. */
  async delegate(
    task: string,
    work: (child: Stage) => Promise<string>,
    agentName?: string,
  ): Promise<string> {
    await this.#step();
    const { session } = this;
    const agent = known(this.#theatre.registry.subagentsOf(this.#agent)[0], "subagent");
    const id = newId("sthr");
    const thread = { session_thread_id: id, agent_name: agentName ?? agent.name };

    await session.emit({ type: "session.thread_created", ...thread, workflow_run_id: null });
    await session.emit({
      type: "agent.thread_message_sent",
      to_session_thread_id: id,
      content: blocks(task),
    });
    await session.emit({ type: "session.thread_status_running", ...thread });
    let stop_reason: StopReason = { type: "end_turn" };
    try {
      const reply = await work(new Stage(this.#theatre, agent, id));
      const from = { from_session_thread_id: id, from_agent_name: thread.agent_name };
      await session.emit({
        type: "agent.thread_message_received",
        ...from,
        content: blocks(reply),
      });
      return reply;
    } catch (error) {
      if (error instanceof Halt) stop_reason = error.reason;
      throw error;
    } finally {
      await session.emit({
        type: "session.thread_status_idle",
        ...thread,
        stop_reason,
        stop_details: null,
      });
    }
  }

  /** One round. The parent goes idle, and the grader works on a thread that is never announced. */
  async grade(
    outcomeId: string,
    iteration: number,
    judge: (grader: Stage) => Promise<{ result: string; explanation: string }>,
  ) {
    const { session } = this;
    const round = { outcome_id: outcomeId, iteration };
    await this.idle({ type: "end_turn" });
    const startId = await session.emit({ type: "span.outcome_evaluation_start", ...round });
    await session.emit({ type: "span.outcome_evaluation_ongoing", ...round });

    let finding = { result: "interrupted", explanation: "" };
    try {
      finding = await judge(new Stage(this.#theatre, this.#agent, newId("sthr")));
    } finally {
      const ending = {
        ...round,
        ...finding,
        outcome_evaluation_start_id: startId,
        usage: noTokens,
      };
      await session.emit({ type: "span.outcome_evaluation_end", ...ending });
    }
    if (finding.result === "needs_revision") await this.run();
    return finding;
  }

  async run(): Promise<void> {
    this.session.status = "running";
    await this.session.emit({ type: "session.status_running" });
  }

  async idle(stop_reason: StopReason): Promise<void> {
    const { session } = this;
    const list_cost = { amount: String(session.costMinor), currency: "USD" as const };
    await session.emit({ type: "session.usage", usage: { list_cost } });
    await session.emit({ type: "session.status_idle", stop_reason, stop_details: null });
    // Only now: for a moment the event says idle while the stored status still says running.
    session.status = "idle";
  }

  async #step(): Promise<void> {
    if (this.#theatre.stepMs > 0) await sleep(this.#theatre.stepMs);
    if (this.session.isInterrupted) throw new Halt({ type: "end_turn" });
    if (this.session.isOverBudget) throw new Halt({ type: "budget_reached" });
    this.session.costMinor += stepCostMinor;
  }

  /** A child's wait is announced by no idle of the session's, so a client must not need one. */
  async #waitFor(id: string, call: WaitingCall): Promise<void> {
    const { session } = this;
    if (!this.#thread) await this.idle({ type: "requires_action", event_ids: [id] });
    await session.until(() => call.awaits === "nothing" || session.isInterrupted);
    if (call.awaits !== "nothing") {
      call.awaits = "nothing";
      await this.#close(id, call, { text: "The call was interrupted.", isError: true });
      throw new Halt({ type: "end_turn" });
    }
    if (!this.#thread) await this.run();
  }

  /** Only `read` and `write` do anything. No command is ever run. */
  #runBuiltIn(name: string, input: Record<string, unknown>): Outcome {
    const { disk, id } = this.session;
    const path = String(input.file_path);
    if (name === "read") {
      return { text: disk.get(path)?.toString() ?? "No such file.", isError: !disk.has(path) };
    }
    if (name !== "write") return { text: "The double runs no commands.", isError: false };
    if (!path.startsWith(outputsFolder)) return { text: "Read-only file system.", isError: true };

    const content = Buffer.from(String(input.content));
    disk.set(path, content);
    this.#theatre.files.add(path.slice(outputsFolder.length), content, {
      scope: { type: "session", id },
      downloadable: true,
    });
    return { text: `Wrote ${content.length} bytes.`, isError: false };
  }
}

function awaited(permission: Permission, isCustom: boolean): WaitingCall["awaits"] {
  if (permission === "ask") return "confirmation";
  return isCustom && permission !== "deny" ? "result" : "nothing";
}

/** Plays one turn for each message or outcome, for as long as the session lasts. */
export async function perform(theatre: Theatre, script: Script): Promise<void> {
  const { session } = theatre;
  const stage = new Stage(theatre);

  while (session.status !== "terminated") {
    await session.until(() => session.inbox.length > 0);
    const heard = known(session.inbox.shift(), "message");
    session.isInterrupted = false;
    await stage.run();

    const ending = await script(stage, heard).then(
      (): StopReason => ({ type: "end_turn" }),
      (error: unknown) => {
        if (error instanceof Halt) return error.reason;
        throw error;
      },
    );
    if (heard.type === "user.define_outcome") session.hasOutcome = false;
    await stage.idle(ending);
  }
}
