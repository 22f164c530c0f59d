import { receiptWording } from "../desk/agent/file-outputs.ts";
import { denialsBinding } from "../desk/agent/tell-run.ts";
import { readShipmentContext } from "../desk/context.ts";
import type { Services } from "../desk/services.ts";
import { caseIn } from "../desk/situation.ts";
import { allowedAmong } from "../desk/views/allowed.ts";
import { type Answer, coordinatorModels, type Filing } from "../domain/agent/run.ts";
import { found } from "../domain/refusal.ts";
import { type Actor, may } from "../domain/roles.ts";
import { answersOf, isOutstanding, requestsOf } from "../store/agent/conversation.ts";
import { filingsOf, findContent } from "../store/agent/files.ts";
import { findRun, runsOn } from "../store/agent/runs.ts";
import { proposalsOn } from "../store/desk/cases.ts";
import type { Agent } from "./agent.ts";
import { type RunRecord, readRun } from "./read-run.ts";
import type { Call } from "./session/fold.ts";
import { cardKindOf, pendingCards } from "./session/pending.ts";
import { describeError, describeStop } from "./session/wording.ts";
import { speakerOn, transcriptOf } from "./transcript.ts";

export const availabilities = ["ready", "not_configured", "not_provisioned"] as const;
export const runStatuses = [
  "starting",
  "working",
  "waiting",
  "grading",
  "idle",
  "stopped",
  "ended",
] as const;
export const runActions = ["message", "ask_again", "write_up", "interrupt", "decide"] as const;

export async function availabilityOf(
  agent: Agent | undefined,
): Promise<(typeof availabilities)[number]> {
  if (!agent) return "not_configured";
  return (await agent.provisioned()) ? "ready" : "not_provisioned";
}

/** Whether the agent can take this case, and the runs that it has had on it, newest first. */
export async function viewAgentOnCase(
  services: Services,
  agent: Agent | undefined,
  actor: Actor,
  caseId: string,
) {
  const { status } = caseIn(
    await readShipmentContext(services, { kind: "case", id: caseId }),
    caseId,
  );
  const availability = await availabilityOf(agent);
  const runs = await runsOn(services.db, caseId);
  const isFree = status !== "closed" && !runs.some(({ isAwake }) => isAwake);
  return {
    availability,
    isScripted: agent?.isScripted ?? false,
    models: [...coordinatorModels],
    budget: agent?.budget ?? null,
    runs: runs.map(({ run }) => run),
    allowed: allowedAmong({
      start: availability === "ready" && isFree && may(actor.role, "contribute"),
    }),
  };
}

export async function viewRun(
  services: Pick<Services, "db">,
  agent: Agent | undefined,
  actor: Actor,
  id: string,
) {
  const runRecord = await readRun(services, id);
  const { run, session, endedBecause } = runRecord;
  const answers = await answersOf(services.db, id);
  const requests = await requestsOf(services.db, id);
  const filing = (await filingsOf(services.db, run)).at(-1);

  const waiting = endedBecause ? [] : pendingCards(session);
  const proposals = waiting.length > 0 ? await proposalsOn(services.db, [run.caseId]) : [];
  const cards = waiting
    .flatMap((call) => cardFor(call, answers.get(call.id), runRecord) ?? [])
    // A card may have been decided before the run's driver has recorded its ruling.
    .filter(({ proposalId }) => !proposals.some(({ id, decided }) => id === proposalId && decided));
  const state = stateOf(runRecord, cards.length > 0, requests.some(isOutstanding));

  const mayAct = agent !== undefined && !endedBecause && may(actor.role, "decide");
  const mayTell = mayAct && session.stopReason !== "budget_reached";
  const isIdle = state.status === "idle" || state.status === "stopped";
  const unsent = requests.filter((request) => request.status !== "sent");

  return {
    ...run,
    ...state,
    sessionId: runRecord.sessionId,
    isActive: runRecord.isAwake,
    trouble: runRecord.trouble,
    cost: session.cost,
    threads: [...session.threads.values()].map(({ id, status }) => ({
      id,
      name: speakerOn(id, session),
      status,
    })),
    transcript: transcriptOf({ ...runRecord, answers, requests }),
    unsent: unsent.map(({ id, record, problem }) => ({
      id,
      kind: record.kind,
      text: record.text,
      problem,
    })),
    cards,
    outputs: filing ? outputsIn(filing) : null,
    allowed: allowedAmong<(typeof runActions)[number]>({
      message: mayTell,
      ask_again: mayTell && isIdle && (await denialsBinding(services.db, run)).length > 0,
      write_up: mayTell && isIdle,
      interrupt: mayAct && !isIdle,
      decide: mayAct,
    }),
  };
}

/** A recovery is shown only by the id of the ordinary card, and only once our checks have passed. */
function cardFor(call: Call, answer: Answer | undefined, { session }: RunRecord) {
  const kind = cardKindOf(call);
  const proposalId = answer?.proposalId ?? null;
  if (!kind || answer?.ruling || (kind === "recovery" && !proposalId)) return null;

  const fields = Object.entries(kind === "recovery" ? {} : call.input).map(([name, value]) => ({
    name,
    value: typeof value === "string" ? value : JSON.stringify(value),
  }));
  const { id: eventId, threadId } = call;
  return { eventId, threadId, from: speakerOn(threadId, session), kind, proposalId, fields };
}

function stateOf(
  { session, endedBecause, sessionId }: RunRecord,
  hasCards: boolean,
  hasUnsent: boolean,
) {
  const state = (status: (typeof runStatuses)[number], message: string) => ({ status, message });
  const { status, stopReason, stopExplanation, error } = session;

  if (endedBecause) return state("ended", endedBecause);
  if (hasCards) return state("waiting", "The agent is waiting for a person's decision.");
  if (!sessionId || status === "new") {
    return hasUnsent
      ? state("starting", "The run is starting.")
      : state("stopped", "The run did not get under way.");
  }
  if (status === "rescheduling") {
    return state("working", "Anthropic met a passing error, and is trying again.");
  }
  if (session.isWritingUp) return state("grading", "The case is being written up and graded.");
  if (hasUnsent || stopReason === null || stopReason === "requires_action") {
    return state("working", "The agent is working.");
  }
  if (stopReason !== "end_turn") {
    return state(
      "stopped",
      [error && describeError(error), describeStop(stopReason, stopExplanation)]
        .filter(Boolean)
        .join(" "),
    );
  }
  if (session.isInterrupted) {
    return state("stopped", "The agent was stopped. Send a message to go on.");
  }
  return state("idle", describeStop(stopReason));
}

function outputsIn({ files, leftOut, receipt }: Filing) {
  return {
    files: files.map((file) => ({ ...file, name: file.name.untrusted })),
    leftOut,
    receipt: { check: receipt, message: receiptWording[receipt] },
  };
}

/** Returns a file only if the run's journal entries list its hash. */
export async function readOutput({ db }: Pick<Services, "db">, runId: string, sha256: string) {
  const { run } = found(await findRun(db, runId), "run", runId);
  const files = (await filingsOf(db, run)).flatMap((filing) => filing.files);
  const file = found(
    files.findLast((each) => each.sha256 === sha256),
    "file",
    sha256,
  );
  const content = found(await findContent(db, runId, sha256), "file", sha256);
  return { name: file.name.untrusted, content };
}
