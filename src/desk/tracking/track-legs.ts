import { systemActorId } from "../../domain/roles.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { takeLock } from "../../store/locks.ts";
import { addKeys, markLegsTracked, referencesWithNewLegs } from "../../store/tracking/keys.ts";
import type { Desk } from "../desk.ts";
import { workBatch } from "../health/set-aside.ts";
import { momentOn } from "../open-file.ts";
import {
  commitEdits,
  identifiersOfFile,
  keysTo,
  type ShipmentEdit,
} from "../shipments/edit-shipments.ts";

const batchSize = 200;

/** Lets events find the legs that have been booked, those that came before the receipt too. */
export async function trackNewLegs(desk: Desk): Promise<void> {
  const count = await workBatch(desk, {
    job: "check on new legs",
    limit: batchSize,
    find: (limit) => referencesWithNewLegs(desk.db, limit),
    recordOf: (reference) => reference,
    work: (references) => trackLegsOf(desk, references),
  });
  if (count === batchSize) await trackNewLegs(desk);
}

async function trackLegsOf(desk: Desk, references: string[]): Promise<void> {
  await desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "intake");
    const files = [...(await lockFiles(tx, references)).values()];
    const keys = files.flatMap((file) => keysTo(file.shipment.reference, identifiersOfFile(file)));
    await addKeys(tx, keys);
    await markLegsTracked(tx, references);

    const edits = files.map(
      (file): ShipmentEdit => ({ file, type: "shipment.tracked", hasNewLeg: true }),
    );
    await commitEdits(await momentOn(desk, tx), systemActorId, edits);
  });
}
