import { type OnwardTimes, onwardTimesRefusal } from "../../domain/facts/defaults.ts";
import { streams } from "../../domain/journal.ts";
import { inGroupsOf } from "../../domain/lists.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { readOnwardTimes, referencesOnLanes, saveOnwardTimes } from "../../store/desk/facts.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Desk } from "../desk.ts";
import { momentOn } from "../open-file.ts";
import { commitEdits, type ShipmentEdit } from "./edit-shipments.ts";

const batchSize = 200;

export function viewOnwardTimes(desk: Desk): Promise<OnwardTimes> {
  return readOnwardTimes(desk.db);
}

/** Sets the days from port to door. Shipments under way, and their cases, follow at once. */
export async function changeOnwardTimes(desk: Desk, actor: Actor, times: OnwardTimes) {
  refuseIf(permissionRefusal(actor, "manage") ?? onwardTimesRefusal(times));
  await desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    await saveOnwardTimes(tx, times);
    const entry = { stream: streams.workspace, at: await desk.clock.now(tx), actorId: actor.id };
    await appendToJournal(tx, [{ ...entry, type: "onward_times.changed", data: { times } }]);
  });

  for (const references of inGroupsOf(batchSize, await referencesOnLanes(desk.db))) {
    await desk.db.transaction().execute(async (tx) => {
      const files = [...(await lockFiles(tx, references)).values()];
      const edits = files.map((file): ShipmentEdit => ({ file, type: "shipment.tracked" }));
      await commitEdits(await momentOn(desk, tx), actor.id, edits);
    });
  }
  return times;
}
