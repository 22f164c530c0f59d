import { applyChange } from "../../domain/case/file.ts";
import { systemActorId } from "../../domain/roles.ts";
import type { Transaction } from "../../store/database.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { takeLock } from "../../store/locks.ts";
import {
  readPasts,
  referencesToUpgrade,
  restated,
  restatedAcceptance,
  restatedRecords,
  upgradeEvidence,
} from "../../store/upgrade.ts";
import { commitAll, type Draft } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { momentOn } from "../open-file.ts";
import { planEachAlone, type ShipmentEdit } from "../shipments/edit-shipments.ts";

const batchSize = 200;

/** Brings what an earlier release stored up to date. It must run before any other use case. */
export async function upgradeWorkspace(desk: Desk): Promise<void> {
  while ((await referencesToUpgrade(desk.db, 1)).length > 0) {
    await desk.db.transaction().execute((tx) => upgradeBatch(desk, tx));
  }
}

/** The same, as a part of a restore. */
export async function upgradeWithin(desk: Desk, tx: Transaction): Promise<void> {
  while ((await upgradeBatch(desk, tx)) > 0);
}

async function upgradeBatch(desk: Desk, tx: Transaction): Promise<number> {
  // Servers that start together take turns.
  await takeLock(tx, "intake");
  const references = await referencesToUpgrade(tx, batchSize);
  if (references.length === 0) return 0;
  const stored = await lockFiles(tx, references);
  const pasts = await readPasts(tx, references);
  const moment = await momentOn(desk, tx);
  const { now } = moment;

  const restatements = [...pasts].flatMap(([reference, past]) => {
    const old = stored.get(reference);
    return old ? [{ old, ...restated(old, past, desk.timeZone, now) }] : [];
  });
  const editOf = ({ file, stated }: (typeof restatements)[number]): ShipmentEdit => ({
    file,
    type: "shipment.upgraded",
    edit: { stated, retracted: [] },
    evidence: () => upgradeEvidence,
  });
  const fileAfter = ({ file, changes }: Draft) => changes.reduce(applyChange, file);

  // An acceptance is restated from the risk, which takes the tracking events to know.
  const trials = await planEachAlone(moment, restatements.map(editOf));
  for (const [place, trial] of trials.entries()) {
    const each = restatements[place];
    each?.stated.push(...restatedAcceptance(each.old, fileAfter(trial), now));
  }
  const drafts = (await planEachAlone(moment, restatements.map(editOf))).map((draft) => ({
    file: draft.file,
    changes: [...draft.changes, ...restatedRecords(fileAfter(draft), now)],
  }));
  await commitAll(moment, systemActorId, drafts);
  return references.length;
}
