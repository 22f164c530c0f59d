import { randomUUID } from "node:crypto";
import { sha256Hex } from "../../domain/canonical.ts";
import { streams } from "../../domain/journal.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { type Instant, minuteMs, msBetween } from "../../domain/time.ts";
import type { Transaction } from "../../store/database.ts";
import type { Import } from "../../store/import-tables.ts";
import { hasEditsSince, insertImport, latestImports } from "../../store/imports.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { CaseServices, Services } from "../services.ts";
import { noTally } from "../shipments/effects.ts";
import { prepareSheet } from "./sheet-import.ts";
import { isTrackingUpload, prepareTracking } from "./tracking-import.ts";
import type { PreparedImport, Upload } from "./upload.ts";

export interface StartedImport {
  summary: Import;
  steps: AsyncIterable<Import>;
  /** The same file was started within the last minute, so this is that import. */
  isRepeat: boolean;
}

/** Reads the file and puts the import on record, as running or as rejected. No shipment changes. */
export async function startImport(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
  actor: Actor,
  upload: Upload,
): Promise<StartedImport> {
  refuseIf(permissionRefusal(actor, "contribute"));
  const prepare = isTrackingUpload(upload) ? prepareTracking : prepareSheet;
  const {
    refusal,
    counts,
    findings,
    rememberOnStart: keep,
    runChunks: steps,
  } = await prepare(services, actor, upload);
  const sha256 = sha256Hex(upload.bytes);

  return services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    const at = await services.clock.now(tx);
    const first = await findDuplicateImport(tx, counts, at);
    if (first) return { summary: first, steps: steps(first), isRepeat: true };

    const summary: Import = {
      id: `imp_${randomUUID().replaceAll("-", "").slice(0, 20)}`,
      status: refusal ? "rejected" : "running",
      fileName: upload.fileName,
      startedBy: actor.id,
      startedAt: at,
      finishedAt: refusal ? at : null,
      ...counts,
      ...noTally,
      code: refusal?.code ?? null,
      reason: refusal?.message ?? null,
    };
    await insertImport(tx, summary, findings);
    if (!refusal) await keep(tx);

    const type = refusal ? "import.rejected" : "import.started";
    const data = { import: summary, sha256, mapping: findings.mapping };
    await appendToJournal(tx, [{ stream: streams.workspace, at, actorId: actor.id, type, data }]);
    return { summary, steps: steps(summary), isRepeat: false };
  });
}

const doubleClickMsMax = minuteMs;

/** Returns the last import if it was of this same file, and nobody has edited a shipment since. */
async function findDuplicateImport(
  tx: Transaction,
  { fingerprint, feed }: PreparedImport["counts"],
  now: Instant,
) {
  const [last] = await latestImports(tx, 1);
  if (!last || !fingerprint || last.undone || last.status === "rejected") return null;
  if (last.fingerprint !== fingerprint || last.feed?.id !== feed?.id) return null;
  if (last.status === "running") return last;
  const isRecent = msBetween(last.finishedAt ?? last.startedAt, now) < doubleClickMsMax;
  return isRecent && !(await hasEditsSince(tx, last.id)) ? last : null;
}
