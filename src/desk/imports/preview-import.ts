import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { type Reading, readingRefusal } from "../../feeds/shipments/read.ts";
import { shipmentSheet } from "../../feeds/shipments/sheet.ts";
import { readFiles } from "../../store/desk/files.ts";
import { referencesListedIn } from "../../store/desk/shipments.ts";
import type { Desk } from "../desk.ts";
import { type Effect, glimpseOf, listsOf, noTally, tallyOf } from "../shipments/effects.ts";
import { previewShipments } from "../shipments/record-shipments.ts";
import { inChunks } from "./chunks.ts";
import { listFeeds, sheetIntake } from "./feeds.ts";
import { fieldListOf, findingsOf, readUpload, sheetOptionsOf, type Upload } from "./upload.ts";

/** What importing the file would do now, or what it needs first. It writes nothing. */
export async function previewImport(desk: Desk, actor: Actor, upload: Upload) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const reading = await readUpload(desk, upload.bytes, sheetOptionsOf(upload));
  const refusal = readingRefusal(reading);
  const { feed, intake, warnings } = await sheetIntake(desk.db, upload, reading);

  const effects: Effect[] = [];
  let tally = noTally;
  for await (const chunk of inChunks(reading.shipments)) {
    const ofChunk = await previewShipments(desk, actor, chunk, intake);
    tally = tallyOf(ofChunk, chunk.length, tally);
    effects.push(...ofChunk.filter((it) => it.outcome !== "unchanged" || it.caseOutcome));
  }

  return {
    ready: refusal === null,
    code: refusal?.code ?? null,
    reason: refusal?.message ?? null,
    ...findingsOf({ ...reading, warnings: [...warnings, ...reading.warnings] }),
    feed,
    feeds: await listFeeds(desk.db),
    sheets: reading.sheets,
    sampleRows: reading.sampleRows,
    fields: fieldListOf(shipmentSheet),
    rows: reading.rows,
    shipments: reading.shipments.length,
    ...tally,
    ...listsOf(effects, await desk.clock.now(desk.db)),
    vanished: refusal ? [] : await vanishedFrom(desk, feed.id, reading),
  };
}

/** A shipment that is left out for a bad row is still in the file, so it has not vanished. */
async function vanishedFrom(desk: Desk, feedId: string, { shipments, leftOut }: Reading) {
  const listed = new Set([...shipments.map(({ reference }) => reference), ...leftOut]);
  const before = await referencesListedIn(desk.db, feedId);
  const gone = before.filter((reference) => !listed.has(reference));
  const files = await readFiles(desk.db, gone);
  return gone.flatMap((reference) => {
    const file = files.get(reference);
    return file ? [glimpseOf(file.shipment)] : [];
  });
}
