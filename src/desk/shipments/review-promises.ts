import { systemActorId } from "../../domain/roles.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { referencesToReview, shipmentRows } from "../../store/desk/shipments.ts";
import { write } from "../../store/write.ts";
import { boundsOfNow } from "../bookings/measured-time.ts";
import { commitAll } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { workBatch } from "../health/set-aside.ts";
import { momentOn } from "../open-file.ts";

/** Small enough that the embedded store's one connection is soon free again. */
const batchSize = 200;

/** Opens or updates cases for one batch of promises that have passed. Returns the batch's size. */
export function reviewPassedPromises(desk: Desk): Promise<number> {
  return workBatch(desk, {
    job: "review of promises",
    limit: batchSize,
    async find(limit) {
      // A clock that has jumped ahead makes nothing overdue, which would void its cards.
      const { earliest } = boundsOfNow(desk.clock, await desk.clock.now(desk.db));
      return referencesToReview(desk.db, earliest, limit);
    },
    recordOf: (reference) => reference,
    work: (references) => review(desk, references),
  });
}

async function review(desk: Desk, references: string[]): Promise<void> {
  await desk.db.transaction().execute(async (tx) => {
    const files = [...(await lockFiles(tx, references)).values()];
    const moment = await momentOn(desk, tx);
    const drafts = files.map((file) => ({ file, changes: [] }));
    await commitAll(moment, systemActorId, drafts);

    // The records are as they were, but when each is next due has moved on.
    const shipments = files.map(({ shipment }) => shipment);
    await write(tx, shipmentRows(shipments, moment.now));
  });
}
