import { newFile, type ShipmentFile } from "../../domain/case/file.ts";
import { isUndone, type Shipment, type ShipmentUpdate } from "../../domain/case/shipment.ts";
import {
  type Correction,
  correctionRefusal,
  dateRefusal,
  factsOfCorrection,
  type LinesRevision,
  revisionRefusal,
} from "../../domain/facts/by-hand.ts";
import { accountOf } from "../../domain/facts/differences.ts";
import { factsOfUpdate } from "../../domain/facts/from-update.ts";
import { emptyLog, type FactLog, type Facts } from "../../domain/facts/statement.ts";
import { conflict, found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { identifiersOf } from "../../domain/tracking/match.ts";
import type { Transaction } from "../../store/database.ts";
import { retryingDeadlocks } from "../../store/deadlocks.ts";
import { readFactLogs } from "../../store/desk/facts.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { takeLock } from "../../store/locks.ts";
import { addKeys } from "../../store/tracking/keys.ts";
import type { Desk } from "../desk.ts";
import { type Moment, momentOn } from "../open-file.ts";
import { editBy, enteredBy, saidBy, sourceOf } from "../testimony.ts";
import { commitEdits, keysTo } from "./edit-shipments.ts";

/** A shipment that is in no feed. */
export function addShipment(desk: Desk, actor: Actor, update: ShipmentUpdate, reason?: string) {
  return byHand(desk, actor, update.reference, async (moment, file, log) => {
    if (!isUndone(file.shipment)) {
      const message = `There is a shipment ${update.reference} already. Open it to correct it.`;
      refuseIf(conflict("shipment_exists", message, "reference"));
    }
    const dates = update.lines.flatMap((line) => [line.promisedBy, line.deliveredAt ?? undefined]);
    refuseIf(dateRefusal(dates));
    await addKeys(moment.db, keysTo(update.reference, identifiersOf(update)));

    const known = { shipment: file.shipment, log, carried: new Set<string>(), wasLeftOut: false };
    const { news } = factsOfUpdate(update, known, { source: sourceOf(actor) });
    return { facts: news, reason };
  });
}

export interface CorrectionRequest extends Correction {
  reason: string;
}

/** A person's word on a shipment. It holds until some source says something new about that field. */
export function correctShipment(
  desk: Desk,
  actor: Actor,
  reference: string,
  { reason, ...correction }: CorrectionRequest,
) {
  if (correction.takeBack?.includes("acceptance")) refuseIf(permissionRefusal(actor, "decide"));
  return byHand(desk, actor, reference, async (moment, file, log) => {
    const shipment = existing(file);
    refuseIf(correctionRefusal(shipment, correction));
    await addKeys(moment.db, keysTo(reference, correction.addIdentifiers ?? []));
    return { facts: factsOfCorrection({ shipment, log }, correction, moment.now), reason };
  });
}

/** Sets or clears lines' stock cover and cost of lateness. */
export function reviseLineTerms(
  desk: Desk,
  actor: Actor,
  reference: string,
  revision: LinesRevision,
) {
  return byHand(desk, actor, reference, async ({ now }, file, log) => {
    const shipment = existing(file);
    refuseIf(revisionRefusal(shipment.lines, revision));
    const lines = revision.changes.map(({ line, ...terms }) => ({
      id: shipment.lines[line - 1]?.id,
      ...terms,
    }));
    return { facts: factsOfCorrection({ shipment, log }, { lines }, now) };
  });
}

function existing({ shipment }: ShipmentFile): Shipment {
  return found(isUndone(shipment) ? null : shipment, "shipment", shipment.reference);
}

type FactsByHand = (
  moment: Moment<Transaction>,
  file: ShipmentFile,
  log: FactLog,
) => Promise<{ facts: Facts | null; reason?: string }>;

async function byHand(desk: Desk, actor: Actor, reference: string, state: FactsByHand) {
  refuseIf(permissionRefusal(actor, "contribute"));
  await retryingDeadlocks(desk.db, async (tx) => {
    // It may gain an identifier, which no event may look for in the meantime.
    await takeLock(tx, "intake");
    const file = (await lockFiles(tx, [reference])).get(reference) ?? newFile(reference);
    const log = (await readFactLogs(tx, [reference])).get(reference) ?? emptyLog;
    const moment = await momentOn(desk, tx);

    const { facts, reason } = await state(moment, file, log);
    if (!facts) return;
    const evidence = (after: Shipment) => [
      enteredBy(actor, accountOf(file.shipment, after)),
      ...saidBy(actor, reason),
    ];
    const edit = editBy(actor, facts, reason);
    await commitEdits(moment, actor.id, [
      { file, log, type: "shipment.corrected", edit, evidence },
    ]);
  });
}
