import { openCaseOf, type ShipmentFile } from "../../domain/case/file.ts";
import { hasMissedPromise, unitsIn } from "../../domain/case/risk.ts";
import {
  isUndone,
  type Shipment,
  undeliveredLines,
  unitsAwaited,
} from "../../domain/case/shipment.ts";
import { linesDigestOf, retractablesOn } from "../../domain/facts/by-hand.ts";
import { provenanceOf } from "../../domain/facts/provenance.ts";
import { emptyLog } from "../../domain/facts/statement.ts";
import { found } from "../../domain/refusal.ts";
import type { Instant } from "../../domain/time.ts";
import { readFactLogs } from "../../store/desk/facts.ts";
import { readFiles } from "../../store/desk/files.ts";
import { pageOfShipments, type ShipmentFilter } from "../../store/desk/shipments.ts";
import type { Desk } from "../desk.ts";
import { viewFile } from "../open-file.ts";

export const shipmentStates = ["under_way", "delivered", "cancelled"] as const;

export async function viewShipment(desk: Desk, reference: string) {
  const { file, now } = await viewExisting(desk, reference);
  return shipmentView(file, now);
}

/** Each of a shipment's values with its source and time, and what other sources say instead. */
export async function viewSources(desk: Desk, reference: string) {
  const { file } = await viewExisting(desk, reference);
  const log = (await readFactLogs(desk.db, [reference])).get(reference) ?? emptyLog;
  return { values: provenanceOf(file.shipment, log) };
}

async function viewExisting(desk: Desk, reference: string) {
  const open = await viewFile(desk, { kind: "shipment", id: reference });
  return found(isUndone(open.file.shipment) ? null : open, "shipment", reference);
}

export async function listShipments(desk: Desk, filter: ShipmentFilter) {
  const page = await pageOfShipments(desk.db, filter);
  const references = page.items.map(({ reference }) => reference);
  const files = await readFiles(desk.db, references);
  const now = await desk.clock.now(desk.db);
  const items = references.map((reference) =>
    shipmentView(found(files.get(reference), "shipment", reference), now),
  );
  return { ...page, items };
}

export function shipmentView(file: ShipmentFile, now: Instant) {
  const { shipment } = file;
  return {
    ...shipment,
    state: stateOf(shipment),
    eta: shipment.eta?.eta ?? null,
    etaClaims: shipment.etaClaims.map((claim) => ({ ...claim, raw: claim.eta.raw })),
    lines: shipment.lines.map((line) => ({
      ...line,
      unitsDelivered: line.units - unitsAwaited(line),
    })),
    acceptedUntil: shipment.acceptance?.until ?? null,
    canTakeBack: retractablesOn(shipment),
    linesDigest: linesDigestOf(shipment.lines),
    units: unitsIn(shipment.lines),
    missedPromise: hasMissedPromise(shipment, now),
    openCaseId: openCaseOf(file)?.id ?? null,
    caseIds: file.cases.map(({ id }) => id),
  };
}

function stateOf(shipment: Shipment): (typeof shipmentStates)[number] {
  if (shipment.cancelledAt || isUndone(shipment)) return "cancelled";
  return undeliveredLines(shipment).length > 0 ? "under_way" : "delivered";
}
