import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { advance } from "../desk/bookings/advance.ts";
import { checkAgainstCheckpoint } from "../desk/evidence/check-checkpoint.ts";
import { sealJournal } from "../desk/evidence/seal.ts";
import { matchWaitingInvoices } from "../desk/finance/match-waiting.ts";
import { tryRecord } from "../desk/health/set-aside.ts";
import { giveUpSilentImports } from "../desk/imports/run-import.ts";
import { deliverDue } from "../desk/notifications/deliver.ts";
import { channelsOf } from "../desk/notifications/settings.ts";
import { pruneOutbox } from "../desk/notifications/tidy.ts";
import { warnOfExpiries } from "../desk/notifications/warn-of-expiries.ts";
import { sharedRuns } from "../desk/pacing.ts";
import { refreshQueue } from "../desk/queue/relist.ts";
import { reviewPassedPromises } from "../desk/shipments/review-promises.ts";
import { replanUnsettled, sweep } from "../desk/sweep.ts";
import { resumeMessages } from "../desk/tracking/receive-message.ts";
import { trackNewLegs } from "../desk/tracking/track-legs.ts";
import { watchedFolders } from "../desk/tracking/watch-folders.ts";
import { minuteMs, secondMs } from "../domain/time.ts";
import { pruneKeys } from "../store/idempotency.ts";
import type { Workspace } from "./workspace.ts";

/** With the first look-up due half a second after an unknown, it is made well within two. */
const sweepEveryMs = 500;

/** Starts the workers and the chores. The function it returns waits for what is in hand. */
export async function startBackground({ desk, store, jobs, log }: Workspace) {
  const stopping = new AbortController();
  const { signal } = stopping;
  // Each chore listens, and past ten Node would print a warning among the log's lines of JSON.
  setMaxListeners(0, signal);

  async function every(intervalMs: number, name: string, chore: () => Promise<unknown>) {
    while (await sleep(intervalMs, true, { signal }).catch(() => false)) {
      await chore().catch((err) => log.error({ err }, `The ${name} was interrupted.`));
    }
  }

  await replanUnsettled(desk);
  const checkForGap = sharedRuns(() => checkAgainstCheckpoint(desk));
  await jobs.work(async (bookingId) => {
    await checkForGap();
    await tryRecord(desk, { job: "booking engine", record: bookingId }, () =>
      advance(desk, bookingId),
    );
  });
  const chores = [
    every(sweepEveryMs, "sweep", () => sweep(desk)),
    every(sweepEveryMs, "review of promises", () => reviewPassedPromises(desk)),
    every(secondMs, "refresh of the queue", () => refreshQueue(desk)),
    every(secondMs, "sealing of the journal", () => sealJournal(desk)),
    every(10 * secondMs, "check on imports", () => giveUpSilentImports(desk)),
    every(secondMs, "check on new legs", () => trackNewLegs(desk)),
    every(secondMs, "matching of invoices", () => matchWaitingInvoices(desk)),
    every(10 * secondMs, "check on tracking messages", () => resumeMessages(desk)),
    ...watchedFolders(desk).map((folder) =>
      every(secondMs, "folder watch", () => folder.collect()),
    ),
    // A loop each, so that a channel that hangs holds up no other.
    ...channelsOf(desk).map((channel) =>
      every(secondMs, "delivery of notifications", () => deliverDue(desk, channel, signal)),
    ),
    every(10 * secondMs, "check on expiring quotes", () => warnOfExpiries(desk)),
    every(5 * minuteMs, "pruning of the outbox", () => pruneOutbox(desk)),
    every(5 * minuteMs, "pruning of idempotency keys", () => pruneKeys(desk.db)),
    every(5 * secondMs, "store's upkeep", () => store.maintain()),
  ];

  return async function stopBackground(): Promise<void> {
    stopping.abort();
    await Promise.all([...chores, jobs.stop()]);
    await sealJournal(desk).catch((err) => log.error({ err }, "The last entries are not sealed."));
  };
}
