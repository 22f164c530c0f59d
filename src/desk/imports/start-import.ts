import { createHash, randomUUID } from "node:crypto";
import { streams } from "../../domain/journal.ts";
import { type Refusal, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { closedMapping } from "../../feeds/spreadsheet/mapping.ts";
import type { ReadingOptions, Remembered } from "../../feeds/spreadsheet/options.ts";
import { parseReadingOptions } from "../../feeds/spreadsheet/parse-options.ts";
import { type Reading, readingRefusal, unread } from "../../feeds/spreadsheet/reading.ts";
import type { Import } from "../../store/import-tables.ts";
import { insertImport, rememberLayout } from "../../store/imports.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Desk } from "../desk.ts";
import { noTally } from "./tally.ts";
import { findingsOf, readUpload, type Upload } from "./upload.ts";

export interface StartedImport {
  summary: Import;
  reading: Reading;
}

/** Reads the file and puts the import on record, as running or as rejected. No shipment changes. */
export async function startImport(
  desk: Desk,
  actor: Actor,
  upload: Upload,
): Promise<StartedImport> {
  refuseIf(permissionRefusal(actor, "contribute"));
  const options = parseReadingOptions(upload.form);
  const { reading, refusal } = await attemptReading(desk, upload, options);
  const sha256 = createHash("sha256").update(upload.bytes).digest("hex");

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
      rows: reading.rows,
      rejectedRows: reading.rejected.length,
      shipments: reading.shipments.length,
      ...noTally,
      code: refusal?.code ?? null,
      reason: refusal?.message ?? null,
    };
    await insertImport(tx, summary, findingsOf(reading));
    if (reading.layout && !refusal) {
      await rememberLayout(tx, reading.layout, worthRemembering(reading, options));
    }

    const type = refusal ? "import.rejected" : "import.started";
    const data = { import: summary, sha256, mapping: reading.mapping };
    await appendToJournal(tx, [{ stream: streams.workspace, at, actorId: actor.id, type, data }]);
    return { summary, reading };
  });
}

/** A file that cannot be read makes a rejected import. Only one that is too large makes none. */
async function attemptReading(
  desk: Desk,
  upload: Upload,
  options: ReadingOptions,
): Promise<{ reading: Reading; refusal: Refusal | null }> {
  try {
    const reading = await readUpload(desk, upload.bytes, options);
    return { reading, refusal: readingRefusal(reading) };
  } catch (error) {
    if (!(error instanceof Refused) || error.refusal.kind === "too_large") throw error;
    return { reading: unread("csv"), refusal: error.refusal };
  }
}

function worthRemembering(reading: Reading, options: ReadingOptions): Remembered {
  const { dateOrder, decimalMark, currency } = options;
  const sheet = options.sheet && reading.sheet ? reading.sheet : undefined;
  return { mapping: closedMapping(reading.mapping), dateOrder, decimalMark, currency, sheet };
}
