import { systemActorId } from "../../domain/roles.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { takeLock } from "../../store/locks.ts";
import { refileEvents } from "../../store/tracking/events.ts";
import { addKeys, markLegsTracked, referencesWithNewLegs } from "../../store/tracking/keys.ts";
import { commitAll } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { momentOn } from "../open-file.ts";
import { catchUp, keysToFile } from "./catch-up.ts";
import { retrack } from "./retrack.ts";

const batchSize = 200;

/** Lets events find the legs that have been booked, those that came before the receipt too. */
export async function trackNewLegs(desk: Desk): Promise<void> {
  const references = await referencesWithNewLegs(desk.db, batchSize);
  if (references.length === 0) return;

  await desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "intake");
    const files = [...(await lockFiles(tx, references)).values()];
    await addKeys(tx, files.flatMap(keysToFile));
    await markLegsTracked(tx, references);

    const filings = await catchUp(tx, files);
    const drafts = await retrack(
      tx,
      files.map((file) => ({ file, changes: [] })),
      filings,
    );
    await refileEvents(tx, filings);
    const changed = drafts.filter(({ changes }) => changes.length > 0);
    await commitAll(await momentOn(desk, tx), systemActorId, changed);
  });
  if (references.length === batchSize) await trackNewLegs(desk);
}
