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
export async function startBackground({ services, store, jobs, log }: Workspace) {
  const stopping = new AbortController();
  const { signal } = stopping;
  // Each chore listens, and past ten Node would print a warning among the log's lines of JSON.
  setMaxListeners(0, signal);

  async function every(intervalMs: number, name: string, chore: () => Promise<unknown>) {
    while (await sleep(intervalMs, true, { signal }).catch(() => false)) {
      await chore().catch((err) => log.error({ err }, `The ${name} was interrupted.`));
    }
  }

  await replanUnsettled(services);
  const checkForGap = sharedRuns(() => checkAgainstCheckpoint(services));
  await jobs.work(async (bookingId) => {
    await checkForGap();
    await tryRecord(services, { job: "booking engine", record: bookingId }, () =>
      advance(services, bookingId),
    );
  });
  const chores = [
    every(sweepEveryMs, "sweep", () => sweep(services)),
    every(sweepEveryMs, "review of promises", () => reviewPassedPromises(services)),
    every(secondMs, "refresh of the queue", () => refreshQueue(services)),
    every(secondMs, "sealing of the journal", () => sealJournal(services)),
    every(10 * secondMs, "check on imports", () => giveUpSilentImports(services)),
    every(secondMs, "check on new legs", () => trackNewLegs(services)),
    every(secondMs, "matching of invoices", () => matchWaitingInvoices(services)),
    every(10 * secondMs, "check on tracking messages", () => resumeMessages(services)),
    ...watchedFolders(services).map((folder) =>
      every(secondMs, "folder watch", () => folder.collect()),
    ),
    // A loop each, so that a channel that hangs holds up no other.
    ...channelsOf(services).map((channel) =>
      every(secondMs, "delivery of notifications", () => deliverDue(services, channel, signal)),
    ),
    every(10 * secondMs, "check on expiring quotes", () => warnOfExpiries(services)),
    every(5 * minuteMs, "pruning of the outbox", () => pruneOutbox(services)),
    every(5 * minuteMs, "pruning of idempotency keys", () => pruneKeys(services.db)),
    every(5 * secondMs, "store's upkeep", () => store.maintain()),
  ];

  return async function stopBackground(): Promise<void> {
    stopping.abort();
    await Promise.all([...chores, jobs.stop()]);
    await sealJournal(services).catch((err) =>
      log.error({ err }, "The last entries are not sealed."),
    );
  };
}
