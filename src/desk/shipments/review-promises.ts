import { systemActorId } from "../../domain/roles.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { referencesToReview, shipmentRows } from "../../store/desk/shipments.ts";
import { write } from "../../store/write.ts";
import { boundsOfNow } from "../bookings/measured-time.ts";
import { commitAll } from "../commit.ts";
import { readContext } from "../context.ts";
import { workBatch } from "../health/set-aside.ts";
import type { Services } from "../services.ts";

/** Small enough that the embedded store's one connection is soon free again. */
const batchSize = 200;

/** Opens or updates cases for one batch of promises that have passed. Returns the batch's size. */
export function reviewPassedPromises(services: Services): Promise<number> {
  return workBatch(services, {
    job: "review of promises",
    limit: batchSize,
    async find(limit) {
      // A clock that has jumped ahead makes nothing overdue, which would void its cards.
      const { earliest } = boundsOfNow(services.clock, await services.clock.now(services.db));
      return referencesToReview(services.db, earliest, limit);
    },
    recordOf: (reference) => reference,
    work: (references) => review(services, references),
  });
}

async function review(services: Services, references: string[]): Promise<void> {
  await services.db.transaction().execute(async (tx) => {
    const records = [...(await lockShipments(tx, references)).values()];
    const context = await readContext(services, tx);
    const drafts = records.map((record) => ({ record, changes: [] }));
    await commitAll(context, systemActorId, drafts);

    // The records are as they were, but when each is next due has moved on.
    const shipments = records.map(({ shipment }) => shipment);
    await write(tx, shipmentRows(shipments, context.now));
  });
}
