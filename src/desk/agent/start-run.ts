import { randomBytes } from "node:crypto";
import { modelRefusal, type Run } from "../../domain/agent/run.ts";
import { conflict, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { insertRequest } from "../../store/agent/conversation.ts";
import { insertRun, retireRunOn } from "../../store/agent/runs.ts";
import { commit } from "../commit.ts";
import { withShipment } from "../context.ts";
import { enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import { caseIn } from "../situation.ts";

export type RunTerms = Omit<Run, "id" | "startedBy" | "startedAt">;

/** Records the run and its brief. Nothing goes to Anthropic until this is committed. */
export async function startRun(
  services: CaseServices,
  actor: Actor,
  terms: RunTerms,
): Promise<Run> {
  refuseIf(permissionRefusal(actor, "contribute") ?? modelRefusal(terms.model));
  const { caseId, model } = terms;

  return withShipment(services, { kind: "case", id: caseId }, async (locked) => {
    const { db: tx, now } = locked;
    if (caseIn(locked, caseId).status === "closed") {
      throw new Refused(conflict("case_closed", "The case is closed."));
    }
    if (!(await retireRunOn(tx, caseId, "A newer run took this one's place."))) {
      const message = "The agent is still on this case. Wait for it, or stop it first.";
      throw new Refused(conflict("run_in_progress", message));
    }

    const id = `run_${randomBytes(10).toString("hex")}`;
    const run = { ...terms, id, startedBy: actorOnRecord(actor), startedAt: now };
    await insertRun(tx, run);
    await insertRequest(tx, id, {
      kind: "brief",
      text: null,
      by: run.startedBy,
      at: now,
      despite: [],
    });
    const evidence = [enteredBy(actor, `Handed the case to the agent, on ${model}.`)];
    await commit(locked, actor.id, [
      { type: "agent.started", agent: { runId: id, caseId, run }, evidence },
    ]);
    return run;
  });
}
