import { recoveriesBy } from "../../domain/booking/booking.ts";
import { assessRisk } from "../../domain/case/risk.ts";
import { currentEta, type Shipment, undeliveredLines } from "../../domain/case/shipment.ts";
import { compareText, sum } from "../../domain/lists.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { type Reading, readingRefusal } from "../../feeds/shipments/read.ts";
import { shipmentSheet } from "../../feeds/shipments/sheet.ts";
import { parseReadingOptions } from "../../feeds/spreadsheet/parse-options.ts";
import { readFiles } from "../../store/desk/files.ts";
import { referencesListedIn } from "../../store/desk/shipments.ts";
import type { Desk } from "../desk.ts";
import { previewShipments, type Recorded } from "../shipments/record-shipments.ts";
import { inChunks } from "./chunks.ts";
import { differences } from "./differences.ts";
import { noTally, tallied } from "./tally.ts";
import { fieldListOf, findingsOf, listedMax, readUpload, type Upload } from "./upload.ts";

/** What importing the file would do now, or what it needs first. It writes nothing. */
export async function previewImport(desk: Desk, actor: Actor, upload: Upload) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const reading = await readUpload(
    desk,
    upload.bytes,
    parseReadingOptions(upload.form, shipmentSheet),
  );
  const refusal = readingRefusal(reading);

  const intake = { source: "spreadsheet", listedIn: reading.layout ?? undefined } as const;
  const outcomes: Recorded[] = [];
  for await (const chunk of inChunks(reading.shipments)) {
    outcomes.push(...(await previewShipments(desk, actor, chunk, intake)));
  }
  const opening = outcomes.filter(({ caseOutcome }) => caseOutcome === "opened");

  return {
    ready: refusal === null,
    code: refusal?.code ?? null,
    reason: refusal?.message ?? null,
    ...findingsOf(reading),
    sheets: reading.sheets,
    sampleRows: reading.sampleRows,
    fields: fieldListOf(shipmentSheet),
    rows: reading.rows,
    shipments: reading.shipments.length,
    ...tallied(noTally, outcomes),
    changes: [...changesIn(outcomes, "updated"), ...changesIn(outcomes, "created")],
    cases: await casesFor(desk, opening.slice(0, listedMax)),
    vanished: refusal ? [] : await vanishedFrom(desk, reading),
  };
}

function changesIn(outcomes: Recorded[], change: "created" | "updated") {
  return outcomes
    .filter(({ outcome }) => outcome === change)
    .slice(0, listedMax)
    .map(({ before, after, caseOutcome }) => ({
      reference: after.reference,
      change,
      opensCase: caseOutcome === "opened",
      fields: differences(before, after),
    }));
}

async function casesFor(desk: Desk, opening: Recorded[]) {
  const now = await desk.clock.now(desk.db);
  const references = opening.map(({ after }) => after.reference);
  const files = await readFiles(desk.db, references);
  return opening.map(({ after }) => {
    const recoveries = recoveriesBy(files.get(after.reference)?.bookings ?? []);
    return { ...glimpseOf(after), unitsAtRisk: assessRisk(after, recoveries, now).units };
  });
}

/** A shipment that is left out for a bad row is still in the file, so it has not vanished. */
async function vanishedFrom(desk: Desk, { layout, shipments, leftOut }: Reading) {
  const listed = new Set([...shipments.map(({ reference }) => reference), ...leftOut]);
  const before = layout ? await referencesListedIn(desk.db, layout) : [];
  const gone = before.filter((reference) => !listed.has(reference));
  const files = await readFiles(desk.db, gone);
  return gone.flatMap((reference) => {
    const file = files.get(reference);
    return file ? [glimpseOf(file.shipment)] : [];
  });
}

function glimpseOf(shipment: Shipment) {
  const lines = undeliveredLines(shipment);
  const promises = lines.map(({ promisedBy }) => promisedBy);
  return {
    reference: shipment.reference,
    destination: shipment.destination ?? null,
    units: sum(lines.map(({ units }) => units)),
    promisedBy: promises.sort((a, b) => compareText(a.iso, b.iso))[0] ?? null,
    eta: currentEta(shipment)?.eta ?? null,
  };
}
