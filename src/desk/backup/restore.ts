import { conflict, Refused } from "../../domain/refusal.ts";
import type { Checkpoint } from "../../evidence/log/checkpoint.ts";
import { laterCheckpoint, takeOver } from "../../evidence/log/holdings.ts";
import type { NotarySettings } from "../../evidence/log/key-file.ts";
import { folderNotary } from "../../evidence/log/notary.ts";
import { endLiveRuns, withdrawWaitingMessages } from "../../store/backup/after-restore.ts";
import { loadSnapshot } from "../../store/backup/load.ts";
import type { Transaction } from "../../store/database.ts";
import { type Release, thisRelease } from "../../store/migrate.ts";
import type { Desk } from "../desk.ts";
import { recordGap } from "../evidence/gap.ts";
import { headSince } from "../evidence/log.ts";
import { upgradeWithin } from "../workspace/upgrade.ts";
import type { Header } from "./format.ts";
import { type BackupFile, tooNew, withBackup } from "./read.ts";

const remark = "The workspace was restored from a backup.";

export interface Restoring {
  file: BackupFile;
  /** Where its keys and checkpoints go. */
  evidence: NotarySettings;
  release?: Release;
}

/**
 * Fills a store that has no tables yet, in one transaction: nobody ever sees the rows without the
 * pause that goes with them, and a restore that stops leaves the store empty.
 */
export function restoreBackup(desk: Desk, { file, evidence, release = thisRelease }: Restoring) {
  return withBackup(file, async (header, batches) => {
    refuseNewerBackup(header, file, release);
    const here = await folderNotary(evidence).lastCheckpoint();
    if (here && here.log !== header.installationId) throw anotherWorkspace(evidence);

    return desk.db.transaction().execute(async (tx) => {
      const passedOver = await loadSnapshot(tx, { layout: header.layout, batches }, release);
      await upgradeWithin(desk, tx);
      const runsEnded = await endLiveRuns(tx, remark);
      const messagesWithdrawn = await withdrawWaitingMessages(tx, await desk.clock.now(tx), remark);
      const gap = await recordGap(desk, tx, {
        cause: "restored",
        backupTakenAt: header.takenAt,
        checkpoint: await ifContradicted(tx, laterCheckpoint(here, header.notary)),
      });
      // Before the commit, or a server could start on these rows and make itself a new key.
      const keys = await takeOver(evidence, header.notary);
      return { gap, passedOver, runsEnded, messagesWithdrawn, ...keys };
    });
  });
}

export function refuseNewerBackup(header: Header, file: BackupFile, release = thisRelease): void {
  const isKnown = (migration: string) => Object.hasOwn(release.migrations, migration);
  // A release can write what an older one would misread without needing a migration for it.
  const numbers = header.release.replace(/[-+].*/, "");
  const isLater = numbers.localeCompare(release.version, "en", { numeric: true }) > 0;
  if (isLater || !header.layout.migrations.every(isKnown)) throw tooNew(file, header.release);
}

function anotherWorkspace({ dataDir }: NotarySettings): Refused {
  const message =
    `${dataDir} is not empty: it holds the evidence of another workspace. ` +
    "Set SCX_DATA_DIR to a new folder.";
  return new Refused(conflict("store_not_empty", message));
}

async function ifContradicted(tx: Transaction, checkpoint: Checkpoint | null) {
  return checkpoint && typeof (await headSince(tx, checkpoint)) === "string" ? checkpoint : null;
}
