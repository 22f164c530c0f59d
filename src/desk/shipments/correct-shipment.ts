import { isUndone, type Shipment, type ShipmentUpdate } from "../../domain/case/shipment.ts";
import { newShipmentRecord, type ShipmentRecord } from "../../domain/case/shipment-record.ts";
import {
  type Correction,
  correctionRefusal,
  dateRefusal,
  factsOfCorrection,
  type LinesRevision,
  revisionRefusal,
} from "../../domain/facts/by-hand.ts";
import { describeChanges } from "../../domain/facts/differences.ts";
import { factsOfUpdate } from "../../domain/facts/from-update.ts";
import { emptyLog, type FactLog, type Facts } from "../../domain/facts/statement.ts";
import { conflict, found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import type { Transaction } from "../../store/database.ts";
import { readFactLogs } from "../../store/desk/facts.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { retryingDeadlocks, takeLock } from "../../store/locks.ts";
import { addKeys } from "../../store/tracking/keys.ts";
import { readContext, type TransactionContext } from "../context.ts";
import { commentBy, editBy, enteredBy, sourceOf } from "../entered-evidence.ts";
import { storedName } from "../imports/find-shipments.ts";
import type { CaseServices } from "../services.ts";
import { commitEdits, identifiersOfUpdate, trackingKeysFor } from "./edit-shipments.ts";

/** Adds a shipment that is in no feed. */
export function addShipment(
  services: CaseServices,
  actor: Actor,
  update: ShipmentUpdate,
  reason?: string,
) {
  return byHand(services, actor, update.reference, async (context, record, log) => {
    const existing = await storedName(context.db, update.reference);
    if (existing) {
      const message = `There is a shipment ${existing} already. Open it to correct it.`;
      refuseIf(conflict("shipment_exists", message, "reference"));
    }
    const dates = update.lines.flatMap((line) => [line.promisedBy, line.deliveredAt ?? undefined]);
    refuseIf(dateRefusal(dates));
    await addKeys(context.db, trackingKeysFor(update.reference, identifiersOfUpdate(update)));

    const known = { shipment: record.shipment, log, carried: new Set<string>(), wasLeftOut: false };
    const { news } = factsOfUpdate(update, known, { source: sourceOf(actor) });
    return { facts: news, reason };
  });
}

export interface CorrectionRequest extends Correction {
  reason: string;
}

/** A correction holds until some source says something new about that field. */
export function correctShipment(
  services: CaseServices,
  actor: Actor,
  reference: string,
  { reason, ...correction }: CorrectionRequest,
) {
  if (correction.takeBack?.includes("acceptance")) refuseIf(permissionRefusal(actor, "decide"));
  return byHand(services, actor, reference, async (context, record, log) => {
    const shipment = existing(record);
    refuseIf(correctionRefusal(shipment, correction));
    await addKeys(context.db, trackingKeysFor(reference, correction.addIdentifiers ?? []));
    return { facts: factsOfCorrection({ shipment, log }, correction, context.now), reason };
  });
}

/** Sets or clears lines' stock cover and cost of lateness. */
export function reviseLineTerms(
  services: CaseServices,
  actor: Actor,
  reference: string,
  revision: LinesRevision,
) {
  return byHand(services, actor, reference, async ({ now }, record, log) => {
    const shipment = existing(record);
    refuseIf(revisionRefusal(shipment.lines, revision));
    const lines = revision.changes.map(({ line, ...terms }) => ({
      id: shipment.lines[line - 1]?.id,
      ...terms,
    }));
    return { facts: factsOfCorrection({ shipment, log }, { lines }, now) };
  });
}

function existing({ shipment }: ShipmentRecord): Shipment {
  return found(isUndone(shipment) ? null : shipment, "shipment", shipment.reference);
}

type FactsByHand = (
  context: TransactionContext<Transaction>,
  record: ShipmentRecord,
  log: FactLog,
) => Promise<{ facts: Facts | null; reason?: string }>;

async function byHand(services: CaseServices, actor: Actor, reference: string, state: FactsByHand) {
  refuseIf(permissionRefusal(actor, "contribute"));
  await retryingDeadlocks(services.db, async (tx) => {
    // The shipment may gain an identifier, so incoming events wait until this commits.
    await takeLock(tx, "intake");
    const record =
      (await lockShipments(tx, [reference])).get(reference) ?? newShipmentRecord(reference);
    const log = (await readFactLogs(tx, [reference])).get(reference) ?? emptyLog;
    const context = await readContext(services, tx);

    const { facts, reason } = await state(context, record, log);
    if (!facts) return;
    const evidence = (after: Shipment) => [
      enteredBy(actor, describeChanges(record.shipment, after)),
      ...commentBy(actor, reason),
    ];
    const edit = editBy(actor, facts, reason);
    await commitEdits(context, actor.id, [
      { record, log, type: "shipment.corrected", edit, evidence },
    ]);
  });
}
