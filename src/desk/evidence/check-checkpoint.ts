import { readWorkspace } from "../../store/desk/workspace.ts";
import { takeLock } from "../../store/locks.ts";
import type { Desk } from "../desk.ts";
import { declareGap } from "./gap.ts";
import { headSince, notaryOf } from "./log.ts";

/**
 * Declares a gap if the database no longer holds what was last signed. It runs before each step
 * of a booking, so that a fail-over to a stale replica is noticed before anything is sent.
 */
export async function checkAgainstCheckpoint(desk: Desk): Promise<void> {
  const notary = notaryOf(desk);
  const checkpoint = await notary.lastCheckpoint();
  if (!checkpoint) return;
  const head = await headSince(desk.db, checkpoint);
  if (typeof head !== "string") return;

  const { installationId } = await readWorkspace(desk.db);
  const cause = installationId === checkpoint.log ? head : "replaced";
  await declareGap(desk, { cause, checkpoint });

  // Only now that the gap is on record may signing go on from where the database is.
  await desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "seal");
    const isStillLast = (await notary.lastCheckpoint())?.root === checkpoint.root;
    if (isStillLast) await notary.setAside(checkpoint);
  });
}
