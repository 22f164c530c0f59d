import { guaranteeOf, onDenial, onLostReply } from "../../domain/booking/wording.ts";
import type { EntryData } from "../../domain/case/entries.ts";
import { assess } from "../../domain/decision/assessment.ts";
import { streams } from "../../domain/journal.ts";
import { bundleOf, type Documents, documentsOf } from "../../evidence/bundle/documents.ts";
import {
  type Audit,
  bundleFormat,
  type Outlook,
  type Proven,
} from "../../evidence/bundle/format.ts";
import { historyOf, ordersOf } from "../../evidence/bundle/history.ts";
import { zipBundle } from "../../evidence/bundle/zip.ts";
import type { Checkpoint } from "../../evidence/log/checkpoint.ts";
import { inclusionPath } from "../../evidence/log/proofs.ts";
import { hashOfSpan } from "../../evidence/log/tree.ts";
import {
  entriesIn,
  entriesOnUsers,
  factEntries,
  type Placed,
} from "../../store/evidence/entries.ts";
import { indexesOf } from "../../store/evidence/leaves.ts";
import type { Desk } from "../desk.ts";
import { type LockedFile, withFile } from "../open-file.ts";
import { currentSituation, reliedOn } from "../situation.ts";
import { journalDamaged, notaryOf, readHashes } from "./log.ts";
import { sealJournal } from "./seal.ts";

/** The zip that `scx verify` checks. A case in any state has one. */
export async function caseBundle(desk: Desk, caseId: string): Promise<Buffer> {
  const audit = await auditRecord(desk, caseId);
  return zipBundle(bundleOf(audit, await notaryOf(desk).signingKey()));
}

/** The packet, the audit record and the raw receipt, as a bundle would hold them. */
export async function caseDocuments(desk: Desk, caseId: string): Promise<Documents> {
  return documentsOf(await auditRecord(desk, caseId));
}

/** It seals what it needs to, so it must not be called inside a transaction. */
export async function auditRecord(desk: Desk, caseId: string): Promise<Audit> {
  const locator = { kind: "case", id: caseId } as const;
  const { own, facts, context, ...read } = await withFile(desk, locator, (open) =>
    gather(open, caseId),
  );
  const { checkpoint, prove } = await proofsFor(desk, [...own, ...facts, ...context]);
  return {
    format: bundleFormat,
    caseId,
    madeAt: read.madeAt,
    checkpoint,
    entries: own.map(prove),
    facts: facts.map(prove),
    context: context.map(prove),
    outlook: read.outlook,
    terms: { onDenial, onLostReply, guarantees: guaranteesIn(own) },
  };
}

/** Under the shipment's lock, so that the entries and the outlook are of one moment. */
async function gather(locked: LockedFile, caseId: string) {
  const own = await entriesIn(locked.db, [streams.case(caseId)]);
  if (own.length === 0) throw journalDamaged();

  const actorIds = [...new Set(own.map(({ entry }) => entry.actorId))];
  const context = [
    ...(await entriesIn(locked.db, [streams.policy, streams.gaps])),
    ...(await entriesOnUsers(locked.db, actorIds)),
  ];
  const revision = changesIn(own).findLast((data) => data.revision)?.revision ?? 0;
  const facts = await factEntries(locked.db, locked.file.shipment.reference, revision);
  const outlook = await outlookOn(locked, caseId, own, facts);
  return { own, facts, context, madeAt: locked.now, outlook };
}

/** Wanted while there is still something to decide, or where no card weighed every option. */
async function outlookOn(locked: LockedFile, caseId: string, own: Placed[], facts: Placed[]) {
  const situation = await currentSituation(locked, caseId);
  const cards = changesIn(own).flatMap(({ proposal }) => proposal?.grounds ?? []);
  const weighed = Math.max(0, ...cards.map(({ assessment }) => assessment.options.length));
  const isWanted = situation.case.status === "detected" || weighed < situation.options.length;

  // A closed case's stream does not follow its shipment any further, and the outlook must not.
  const unproven = (placed: Placed[]) =>
    placed.map(({ entry }) => ({ entry, index: 0, proof: [] }));
  const history = historyOf({ entries: unproven(own), facts: unproven(facts), context: [] });
  const shipment = isWanted ? history.records.shipment() : undefined;
  if (!shipment) return null;
  const basis = reliedOn(situation, locked);
  const assessment = assess({ ...situation, shipment });
  return { reliedOn: basis, policyVersion: locked.policy.version, assessment } satisfies Outlook;
}

function changesIn(placed: Placed[]): EntryData[] {
  return placed.map(({ entry }) => entry.data);
}

function guaranteesIn(own: Placed[]): Audit["terms"]["guarantees"] {
  const frozen = changesIn(own).flatMap(({ proposal, booking }) => [
    ...(proposal ? [proposal] : []),
    ...ordersOf(booking?.authorization.proposalId ? [booking] : []),
  ]);
  return Object.fromEntries(
    frozen.map(({ digest, action }) => [digest, guaranteeOf(action.connector)]),
  );
}

async function proofsFor(desk: Desk, placed: Placed[]) {
  const { checkpoint, indexes } = await sealThrough(desk, placed);
  const pathOf = (index: number) => inclusionPath(index, checkpoint.size);
  const hashOf = await readHashes(desk.db, [...indexes.values()].flatMap(pathOf));

  function prove({ position, entry }: Placed): Proven {
    const index = indexes.get(position);
    if (index === undefined || !hashOf) throw journalDamaged();
    return { entry, index, proof: pathOf(index).map((span) => hashOfSpan(span, hashOf)) };
  }
  return { checkpoint, prove };
}

/** Seals until a checkpoint covers them all, which takes one round unless an import is ahead. */
async function sealThrough(
  desk: Desk,
  placed: Placed[],
): Promise<{ checkpoint: Checkpoint; indexes: Map<number, number> }> {
  const positions = placed.map(({ position }) => position);
  for (;;) {
    const { checkpoint, sealed } = await sealJournal(desk);
    const indexes = await indexesOf(desk.db, positions);
    const isCovered = (position: number) => (indexes.get(position) ?? Infinity) < checkpoint.size;
    if (positions.every(isCovered)) return { checkpoint, indexes };
    if (sealed === 0) throw journalDamaged();
  }
}
