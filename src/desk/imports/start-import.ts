import { randomUUID } from "node:crypto";
import { sha256Hex } from "../../domain/canonical.ts";
import { streams } from "../../domain/journal.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import type { Import } from "../../store/import-tables.ts";
import { insertImport } from "../../store/imports.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Desk } from "../desk.ts";
import { prepareSheet } from "./sheet-import.ts";
import { noTally } from "./tally.ts";
import { isTrackingUpload, prepareTracking } from "./tracking-import.ts";
import type { Upload } from "./upload.ts";

export interface StartedImport {
  summary: Import;
  steps: AsyncIterable<Import>;
}

/** Reads the file and puts the import on record, as running or as rejected. No shipment changes. */
export async function startImport(
  desk: Desk,
  actor: Actor,
  upload: Upload,
): Promise<StartedImport> {
  refuseIf(permissionRefusal(actor, "contribute"));
  const prepare = isTrackingUpload(upload) ? prepareTracking : prepareSheet;
  const { refusal, counts, findings, keep, steps } = await prepare(desk, actor, upload);
  const sha256 = sha256Hex(upload.bytes);

  return desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    const at = await desk.clock.now(tx);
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
    return { summary, steps: steps(summary) };
  });
}
