import { randomUUID } from "node:crypto";
import { mkdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { restrictRestoredAccess } from "../../access/after-restore.ts";
import { caseNumbersLostAtMost, type GapFound } from "../../evidence/gap.ts";
import { filesIn, ignoring } from "../../evidence/log/files.ts";
import type { Database } from "../../store/database.ts";
import {
  journalExtent,
  readFolderStamp,
  setFolderStamp,
  setHistoryLost,
  skipCaseNumbers,
} from "../../store/evidence/in-doubt.ts";
import type { Services } from "../services.ts";

type Clues = Partial<Pick<GapFound, "checkpoint" | "backupTakenAt">>;

/** From here on, first sends take more care, and no lost case's number is given out again. */
export async function recordHistoryLoss(
  { clock }: Pick<Services, "clock">,
  db: Database,
  clues: Clues = {},
) {
  const now = await clock.now(db);
  const { entries } = await journalExtent(db);
  await setHistoryLost(db, now);
  await skipCaseNumbers(db, caseNumbersLostAtMost(clues, entries, now));
  sinceLossMs({ clock }, now);
}

/** How long this process has known of the loss. The first call starts the count. */
export function sinceLossMs({ clock }: Pick<Services, "clock">, lostAt: string | null): number {
  return clock.stopwatch.sinceFirstSeenMs(`history lost ${lostAt}`);
}

/**
 * A copy of the data folder agrees with itself, so no checkpoint shows what it lacks. But copying
 * makes every file anew. Each start leaves a file, and the store remembers which one it was.
 */
export async function noticeCopiedFolder(
  services: Pick<Services, "db" | "clock" | "log">,
  dataDir: string,
): Promise<void> {
  const folder = join(dataDir, "stamp");
  await mkdir(folder, { recursive: true });
  const earlier = await filesIn(folder, ".stamp");
  const expected = await readFolderStamp(services.db);
  const isCopy = expected !== null && !(await Promise.all(earlier.map(stampOf))).includes(expected);

  // The old file goes last, so that a crash on the way is not taken for a copy.
  const path = join(folder, `${randomUUID()}.stamp`);
  await writeFile(path, "", { flush: true });
  const stamp = await stampOf(path);
  await services.db.transaction().execute(async (tx) => {
    await setFolderStamp(tx, stamp);
    const extent = isCopy ? await journalExtent(tx) : null;
    if (isCopy) await restrictRestoredAccess(services, tx, []);
    if (!extent?.hasCases) return;
    await recordHistoryLoss(services, tx, { backupTakenAt: extent.lastAt });
    services.log.warn(
      { dataDir },
      "The data folder is a copy, and may lack bookings. Carriers are asked before each is sent.",
    );
  });
  await Promise.all(earlier.map((old) => rm(old).catch(ignoring("ENOENT"))));
}

async function stampOf(path: string): Promise<string> {
  const { ino, birthtimeNs } = await stat(path, { bigint: true });
  return `${ino} ${birthtimeNs}`;
}
