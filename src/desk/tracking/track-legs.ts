import { systemActorId } from "../../domain/roles.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { takeLock } from "../../store/locks.ts";
import { addKeys, markLegsTracked, referencesWithNewLegs } from "../../store/tracking/keys.ts";
import { readContext } from "../context.ts";
import { workBatch } from "../health/set-aside.ts";
import type { CaseServices } from "../services.ts";
import {
  commitEdits,
  identifiersOfRecord,
  type ShipmentEdit,
  trackingKeysFor,
} from "../shipments/edit-shipments.ts";

const batchSize = 200;

/** Lets events find the legs that have been booked, those that came before the receipt too. */
export async function trackNewLegs(services: CaseServices): Promise<void> {
  const count = await workBatch(services, {
    job: "check on new legs",
    limit: batchSize,
    find: (limit) => referencesWithNewLegs(services.db, limit),
    recordOf: (reference) => reference,
    work: (references) => trackLegsOf(services, references),
  });
  if (count === batchSize) await trackNewLegs(services);
}

async function trackLegsOf(services: CaseServices, references: string[]): Promise<void> {
  await services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "intake");
    const records = [...(await lockShipments(tx, references)).values()];
    const keys = records.flatMap((record) =>
      trackingKeysFor(record.shipment.reference, identifiersOfRecord(record)),
    );
    await addKeys(tx, keys);
    await markLegsTracked(tx, references);

    const edits = records.map(
      (record): ShipmentEdit => ({ record, type: "shipment.tracked", hasNewLeg: true }),
    );
    await commitEdits(await readContext(services, tx), systemActorId, edits);
  });
}
