import { type OnwardTimes, onwardTimesRefusal } from "../../domain/facts/defaults.ts";
import { streams } from "../../domain/journal.ts";
import { inGroupsOf } from "../../domain/lists.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { readOnwardTimes, referencesOnLanes, saveOnwardTimes } from "../../store/desk/facts.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { readContext } from "../context.ts";
import type { Services } from "../services.ts";
import { commitEdits, type ShipmentEdit } from "./edit-shipments.ts";

const batchSize = 200;

export function viewOnwardTimes(services: Services): Promise<OnwardTimes> {
  return readOnwardTimes(services.db);
}

/** Sets the days from port to door. Shipments under way, and their cases, follow at once. */
export async function changeOnwardTimes(services: Services, actor: Actor, times: OnwardTimes) {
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

  for (const references of inGroupsOf(batchSize, await referencesOnLanes(services.db))) {
    await services.db.transaction().execute(async (tx) => {
      const records = [...(await lockShipments(tx, references)).values()];
      const edits = records.map((record): ShipmentEdit => ({ record, type: "shipment.tracked" }));
      await commitEdits(await readContext(services, tx), actor.id, edits);
    });
  }
  return times;
}
