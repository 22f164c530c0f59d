import { streams } from "../../domain/journal.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { readWorkspace, setSendingPaused } from "../../store/desk/workspace.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Desk } from "../desk.ts";
import { replanUnsettled } from "../sweep.ts";

export interface PauseRequest {
  paused: boolean;
  reason?: string;
}

/** While paused, approvals wait as `authorized` and nothing is resent. Look-ups go on. */
export async function pauseSending(desk: Desk, actor: Actor, { paused, reason }: PauseRequest) {
  refuseIf(permissionRefusal(actor, "administer"));
  await desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    if ((await readWorkspace(tx)).sendingPaused === paused) return;

    await setSendingPaused(tx, paused);
    const at = await desk.clock.now(tx);
    const type = paused ? "sending.paused" : "sending.resumed";
    await appendToJournal(tx, [
      { stream: streams.workspace, at, actorId: actor.id, type, data: { reason: reason ?? null } },
    ]);
  });
  if (!paused) await replanUnsettled(desk);
}
