import { type OnwardTimes, onwardTimesRefusal } from "../../domain/facts/defaults.ts";
import { streams } from "../../domain/journal.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import {
  readOnwardTimes,
  referencesWithOldOnward,
  saveOnwardTimes,
} from "../../store/desk/facts.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { appendToJournal } from "../../store/journal.ts";
import { retryingDeadlocks, takeLock } from "../../store/locks.ts";
import { readContext } from "../context.ts";
import { workBatch } from "../health/set-aside.ts";
import type { CaseServices, Services } from "../services.ts";
import { commitEdits, type ShipmentEdit } from "./edit-shipments.ts";

const batchSize = 200;

export function viewOnwardTimes(services: Pick<Services, "db">): Promise<OnwardTimes> {
  return readOnwardTimes(services.db);
}

/** Sets the days from port to door. Shipments under way, and their cases, follow at once. */
export async function changeOnwardTimes(services: CaseServices, actor: Actor, times: OnwardTimes) {
  refuseIf(permissionRefusal(actor, "manage") ?? onwardTimesRefusal(times));
  await services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    await saveOnwardTimes(tx, times);
    const entry = {
      stream: streams.workspace,
      at: await services.clock.now(tx),
      actorId: actor.id,
    };
    await appendToJournal(tx, [{ ...entry, type: "onward_times.changed", data: { times } }]);
  });

  await applyOnwardTimes(services, actor.id);
  return times;
}

/** Works out again the ETA of each shipment whose lane's onward time has been set or learnt anew. */
export async function applyOnwardTimes(services: CaseServices, actorId: string): Promise<void> {
  const count = await workBatch(services, {
    job: "update of onward times",
    limit: batchSize,
    find: (limit) => referencesWithOldOnward(services.db, limit),
    recordOf: (reference) => reference,
    work: (references) =>
      retryingDeadlocks(services.db, async (tx) => {
        const records = [...(await lockShipments(tx, references)).values()];
        const edits = records.map((record): ShipmentEdit => ({ record, type: "shipment.tracked" }));
        await commitEdits(await readContext(services, tx), actorId, edits);
      }),
  });
  if (count === batchSize) await applyOnwardTimes(services, actorId);
}
