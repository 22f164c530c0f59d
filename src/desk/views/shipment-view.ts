import { openCaseOf, type ShipmentFile } from "../../domain/case/file.ts";
import { linesDigestOf } from "../../domain/case/line-terms.ts";
import { hasMissedPromise, unitsIn } from "../../domain/case/risk.ts";
import {
  currentEta,
  deliveryOf,
  type Shipment,
  sourcesDisagree,
  undeliveredLines,
} from "../../domain/case/shipment.ts";
import { found } from "../../domain/refusal.ts";
import type { Instant } from "../../domain/time.ts";
import { readFiles } from "../../store/desk/files.ts";
import { pageOfShipments, type ShipmentFilter } from "../../store/desk/shipments.ts";
import type { Desk } from "../desk.ts";
import { viewFile } from "../open-file.ts";

export const shipmentStates = ["under_way", "delivered", "cancelled"] as const;

export async function viewShipment(desk: Desk, reference: string) {
  const { file, now } = await viewFile(desk, { kind: "shipment", id: reference });
  return shipmentView(file, now);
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
    eta: currentEta(shipment)?.eta ?? null,
    etaClaims: shipment.etaClaims.map((claim) => ({ ...claim, raw: claim.eta.raw })),
    sourcesDisagree: sourcesDisagree(shipment),
    lines: shipment.lines.map((line) => ({ ...line, deliveredAt: deliveryOf(line, shipment) })),
    linesDigest: linesDigestOf(shipment.lines),
    units: unitsIn(shipment.lines),
    missedPromise: hasMissedPromise(shipment, now),
    openCaseId: openCaseOf(file)?.id ?? null,
    caseIds: file.cases.map(({ id }) => id),
  };
}

function stateOf(shipment: Shipment): (typeof shipmentStates)[number] {
  if (shipment.cancelledAt) return "cancelled";
  return undeliveredLines(shipment).length > 0 ? "under_way" : "delivered";
}
