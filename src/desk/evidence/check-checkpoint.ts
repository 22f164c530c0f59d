import { readWorkspace } from "../../store/desk/workspace.ts";
import { takeLock } from "../../store/locks.ts";
import type { CaseServices, Services } from "../services.ts";
import { declareGap } from "./gap.ts";
import { headSince, notaryOf } from "./log.ts";

/**
 * Declares a gap if the database no longer holds what was last signed. It runs before each step
 * of a booking, so that a fail-over to a stale replica is noticed before anything is sent.
 */
export async function checkAgainstCheckpoint(
  services: CaseServices & Pick<Services, "notary">,
): Promise<void> {
  const notary = notaryOf(services);
  const checkpoint = await notary.lastCheckpoint();
  if (!checkpoint) return;
  const head = await headSince(services.db, checkpoint);
  if (typeof head !== "string") return;

  const { installationId } = await readWorkspace(services.db);
  const cause = installationId === checkpoint.log ? head : "replaced";
  await declareGap(services, { cause, checkpoint });

  // Only now that the gap is on record may signing go on from where the database is.
  await services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "seal");
    const isStillLast = (await notary.lastCheckpoint())?.root === checkpoint.root;
    if (isStillLast) await notary.setAside(checkpoint);
  });
}
