import { systemActorId } from "../../domain/roles.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { referencesToReview, scheduleReviews } from "../../store/desk/shipments.ts";
import { clockBounds } from "../bookings/measured-time.ts";
import { commitAll } from "../commit.ts";
import { readContext } from "../context.ts";
import { workBatch } from "../health/set-aside.ts";
import type { CaseServices } from "../services.ts";
import { applyOnwardTimes } from "./onward-times.ts";

/** A batch is small so that the embedded store's one connection is soon free again. */
const batchSize = 200;

/**
 * Reviews one batch of shipments whose promise has passed, or whose delivery has changed the onward
 * time of their lane. Returns the batch's size.
 */
export async function reviewPassedPromises(services: CaseServices): Promise<number> {
  const count = await workBatch(services, {
    job: "review of promises",
    limit: batchSize,
    async find(limit) {
      // A clock that has jumped ahead makes nothing overdue, which would void its cards.
      const { earliest } = clockBounds(services.clock, await services.clock.now(services.db));
      return referencesToReview(services.db, earliest, limit);
    },
    recordOf: (reference) => reference,
    work: (references) => review(services, references),
  });
  if (count > 0) await applyOnwardTimes(services, systemActorId);
  return count;
}

async function review(services: CaseServices, references: string[]): Promise<void> {
  await services.db.transaction().execute(async (tx) => {
    const records = [...(await lockShipments(tx, references)).values()];
    const context = await readContext(services, tx);
    const drafts = records.map((record) => ({ record, changes: [] }));
    await commitAll(context, systemActorId, drafts);
    await scheduleReviews(tx, records, context.now);
  });
}
