import type { Run, RunRequest } from "../../domain/agent/run.ts";
import { standingDenials } from "../../domain/decision/proposal.ts";
import { conflict, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { insertRequest, isOutstanding, requestsOf } from "../../store/agent/conversation.ts";
import { wakeRun } from "../../store/agent/runs.ts";
import type { Database } from "../../store/database.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import { commit } from "../commit.ts";
import { type LockedShipment, withShipment } from "../context.ts";
import { enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";

/** Each message is a billed turn, so only a few may wait. */
const messagesWaitingMax = 5;

type Wanted = Pick<RunRequest, "kind" | "text">;

/** Queues a message or an interrupt. With no actor, it is the product that asks. */
export async function tellRun(
  services: CaseServices,
  actor: Actor | null,
  run: Run,
  wanted: Wanted,
) {
  if (actor) refuseIf(permissionRefusal(actor, "decide"));

  await withShipment(services, { kind: "case", id: run.caseId }, async (locked) => {
    const { db: tx, now } = locked;
    if (!(await wakeRun(tx, run.id))) {
      throw new Refused(conflict("run_ended", "This run has ended. Start another."));
    }
    const waiting = (await requestsOf(tx, run.id)).filter(isOutstanding);
    const isRepeat = waiting.some(
      ({ record }) => record.kind === wanted.kind && record.text === wanted.text,
    );
    if (isRepeat) return;
    if (actor && wanted.kind !== "interrupt" && waiting.length >= messagesWaitingMax) {
      const message = `${messagesWaitingMax} messages are waiting for the agent already.`;
      throw new Refused(conflict("too_many_messages", message));
    }

    const request = { ...wanted, by: actor && actorOnRecord(actor), at: now, despite: [] };
    if (actor && wanted.kind === "ask_again") await askAgain(locked, actor, run, request);
    else await insertRequest(tx, run.id, request);
  });
}

/** Asking again lifts the denials that stand now, and no later one. */
async function askAgain(locked: LockedShipment, actor: Actor, run: Run, asked: RunRequest) {
  const despite = await denialsBinding(locked.db, run);
  if (despite.length === 0) {
    throw new Refused(conflict("nothing_denied", "No denial on this case is holding the agent."));
  }
  const request = { ...asked, despite };
  await insertRequest(locked.db, run.id, request);
  await commit(locked, actor.id, [
    {
      type: "agent.asked_again",
      agent: { runId: run.id, caseId: run.caseId, request },
      evidence: [enteredBy(actor, `Let the agent ask again, after ${despite.join(" and ")}.`)],
    },
  ]);
}

/** The ids of the denied cards that keep this run from asking for an approval. */
export async function denialsBinding(db: Database, run: Run): Promise<string[]> {
  const lifted = (await requestsOf(db, run.id)).flatMap(({ record }) => record.despite);
  return standingDenials(await proposalsOn(db, [run.caseId]), lifted).map(({ id }) => id);
}
