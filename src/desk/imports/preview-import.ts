import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { readingRefusal, type ShipmentSheetReading } from "../../feeds/shipments/read.ts";
import { shipmentSheet } from "../../feeds/shipments/sheet.ts";
import { readShipmentRecords } from "../../store/desk/shipment-records.ts";
import { referencesListedIn } from "../../store/desk/shipments.ts";
import type { CaseServices, Services } from "../services.ts";
import { type Effect, listsOf, noTally, summaryOfShipment, tallyOf } from "../shipments/effects.ts";
import { previewShipments } from "../shipments/record-shipments.ts";
import { listFeeds, resolveFeedOrigin } from "./feed-origin.ts";
import { inChunks } from "./sheet-import.ts";
import {
  fieldListOf,
  findingsOf,
  readShipmentUpload,
  sheetOptionsOf,
  type Upload,
} from "./upload.ts";

/** What importing the file would do now, or what it needs first. It writes nothing. */
export async function previewImport(services: CaseServices, actor: Actor, upload: Upload) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const reading = await readShipmentUpload(services, upload, sheetOptionsOf(upload));
  const refusal = readingRefusal(reading);
  const { feed, intake, warnings } = await resolveFeedOrigin(services.db, upload, reading);

  const effects: Effect[] = [];
  let tally = noTally;
  for await (const chunk of inChunks(reading.shipments)) {
    const ofChunk = await previewShipments(services, actor, chunk, intake);
    tally = tallyOf(ofChunk, chunk.length, tally);
    effects.push(...ofChunk.filter((it) => it.outcome !== "unchanged" || it.caseOutcome));
  }

  return {
    ready: refusal === null,
    code: refusal?.code ?? null,
    reason: refusal?.message ?? null,
    ...findingsOf({ ...reading, warnings: [...warnings, ...reading.warnings] }),
    feed,
    feeds: await listFeeds(services.db),
    sheets: reading.sheets,
    sampleRows: reading.sampleRows,
    furtherColumns: reading.furtherColumns,
    fields: fieldListOf(shipmentSheet, reading),
    rows: reading.rows,
    shipments: reading.shipments.length,
    ...tally,
    ...listsOf(effects, await services.clock.now(services.db)),
    vanished: refusal || feed.isUpdateOnly ? [] : await vanishedFrom(services, feed.id, reading),
  };
}

/** A shipment that is left out for a bad row is still in the file, so it has not vanished. */
async function vanishedFrom(
  services: Pick<Services, "db">,
  feedId: string,
  { shipments, leftOut }: ShipmentSheetReading,
) {
  const listed = new Set([...shipments.map(({ reference }) => reference), ...leftOut]);
  const before = await referencesListedIn(services.db, feedId);
  const gone = before.filter((reference) => !listed.has(reference));
  const records = await readShipmentRecords(services.db, gone);
  return gone.flatMap((reference) => {
    const record = records.get(reference);
    return record ? [summaryOfShipment(record.shipment)] : [];
  });
}
