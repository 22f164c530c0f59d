import { ordersOf } from "../../domain/booking/booking.ts";
import { guaranteeOf, onDenial, onLostReply } from "../../domain/booking/wording.ts";
import { apartFromClaims } from "../../domain/case/case.ts";
import type { EntryData } from "../../domain/case/entries.ts";
import { assess } from "../../domain/decision/assessment.ts";
import { streams } from "../../domain/journal.ts";
import { attachmentsToEnclose } from "../../evidence/bundle/attachments.ts";
import { contextOf } from "../../evidence/bundle/context.ts";
import { readable } from "../../evidence/bundle/disclosed.ts";
import {
  fewUnknownIn,
  type IsOwn,
  invitesGuesses,
  ownPartsOf,
  shownForm,
  shownOutlook,
} from "../../evidence/bundle/disclosure.ts";
import { bundleOf, type Documents, documentsOf } from "../../evidence/bundle/documents.ts";
import {
  type Audit,
  type BundleFiles,
  bundleFormat,
  type Outlook,
  type Proven,
} from "../../evidence/bundle/format.ts";
import { type History, historyOf } from "../../evidence/bundle/history.ts";
import { zipBundle } from "../../evidence/bundle/zip.ts";
import type { Checkpoint } from "../../evidence/log/checkpoint.ts";
import { inclusionPath } from "../../evidence/log/proofs.ts";
import { hashOfSpan } from "../../evidence/log/tree.ts";
import { fileWithHash } from "../../store/attachments/attachments.ts";
import {
  contextEntries,
  entriesIn,
  factEntries,
  type PositionedEntry,
  staffAddresses,
  unsaltedAmong,
} from "../../store/evidence/entries.ts";
import { indexesOf } from "../../store/evidence/leaves.ts";
import { type LockedShipment, withShipment } from "../context.ts";
import type { CaseServices, Services } from "../services.ts";
import { currentSituation, reliedOn } from "../situation.ts";
import { journalDamaged, notaryOf, readHashes } from "./log.ts";
import { sealJournal } from "./seal.ts";

/** The zip that `scx verify` checks. A case in any state has one. */
export async function caseBundle(
  services: CaseServices & Pick<Services, "notary">,
  caseId: string,
): Promise<Buffer> {
  const audit = await auditRecord(services, caseId);
  const attachments: BundleFiles = new Map();
  for (const [path, { sha256 }] of attachmentsToEnclose(shownIn(audit.entries))) {
    const bytes = await fileWithHash(services.db, sha256);
    if (!bytes) throw journalDamaged();
    attachments.set(path, bytes);
  }
  return zipBundle(bundleOf(audit, await notaryOf(services).signingKey(), attachments));
}

/** The packet, the audit record and the raw receipt, as a bundle would hold them. */
export async function caseDocuments(
  services: CaseServices & Pick<Services, "notary">,
  caseId: string,
): Promise<Documents> {
  return documentsOf(await auditRecord(services, caseId));
}

/** This seals the journal first, so it must not be called inside a transaction. */
async function auditRecord(
  services: CaseServices & Pick<Services, "notary">,
  caseId: string,
): Promise<Audit> {
  const locator = { kind: "case", id: caseId } as const;
  const read = await withShipment(services, locator, (open) => gather(open, caseId));
  const { madeAt, outlook, isOwn } = read;

  const { checkpoint, locate } = await sealThrough(services, [
    ...read.own,
    ...read.facts,
    ...read.context,
  ]);
  const [own, facts] = [read.own.map(locate), read.facts.map(locate)];
  const context = contextOf(read.context.map(locate), own, outlook?.policyVersion);
  const prove = await proverOf(services, [...own, ...facts, ...context], checkpoint, isOwn);
  const entries = own.map(prove);
  return {
    format: bundleFormat,
    caseId,
    madeAt,
    checkpoint,
    entries,
    facts: facts.map(prove),
    context: context.map(prove),
    attachments: [...attachmentsToEnclose(shownIn(entries)).keys()],
    outlook: outlook && shownOutlook(outlook, isOwn),
    terms: { onDenial, onLostReply, guarantees: guaranteesIn(own) },
  };
}

/** This runs under the shipment's lock, so that the entries and the outlook agree. */
async function gather(locked: LockedShipment, caseId: string) {
  const own = await entriesIn(locked.db, [streams.case(caseId)]);
  if (own.length === 0) throw journalDamaged();

  const actorIds = [...new Set(own.map(({ entry }) => entry.actorId))];
  const context = await contextEntries(locked.db, actorIds);
  const revision = changesIn(own).findLast((data) => data.revision)?.revision ?? 0;
  const facts = await factEntries(locked.db, locked.record.shipment.reference, revision);
  const history = historyOf({ entries: unproven(own), facts: unproven(facts), context: [] });
  const outlook = await outlookOn(locked, caseId, own, history);
  const isOwn = ownPartsOf(changesIn(own), outlook, await staffAddresses(locked.db), history);
  return { own, facts, context, madeAt: locked.now, outlook, isOwn };
}

/** Assesses the options now, if the case is undecided or no card weighed all of them. */
async function outlookOn(
  locked: LockedShipment,
  caseId: string,
  own: PositionedEntry[],
  history: History,
) {
  const situation = await currentSituation(locked, caseId);
  const cards = changesIn(own).flatMap(({ proposal }) => proposal?.grounds ?? []);
  const weighed = Math.max(0, ...cards.map(({ assessment }) => assessment.options.length));
  const isUndecided = apartFromClaims(situation.case).status === "detected";
  const isWanted = isUndecided || weighed < situation.options.length;

  // A closed case's stream does not follow its shipment any further, and the outlook must not.
  const shipment = isWanted ? history.records.shipment() : undefined;
  if (!shipment) return null;
  const basis = reliedOn(situation, locked);
  const assessment = assess({ ...situation, shipment });
  return { reliedOn: basis, policyVersion: locked.policy.version, assessment } satisfies Outlook;
}

function unproven(placed: PositionedEntry[]) {
  return placed.map(({ entry }) => ({ entry, index: 0, proof: [] }));
}

function changesIn(placed: PositionedEntry[]): EntryData[] {
  return placed.map(({ entry }) => entry.data);
}

function shownIn(proven: Proven[]): EntryData[] {
  return proven.map((each) => readable(each).data);
}

function guaranteesIn(own: PositionedEntry[]): Audit["terms"]["guarantees"] {
  const frozen = changesIn(own).flatMap(({ proposal, booking }) => [
    ...(proposal ? [proposal] : []),
    ...ordersOf(booking?.authorization.proposalId ? [booking] : []),
  ]);
  return Object.fromEntries(
    frozen.map(({ digest, action }) => [digest, guaranteeOf(action.connector)]),
  );
}

interface Leaf extends PositionedEntry {
  index: number;
}

/** Gives each of these entries as the bundle shows it, with its proof where that leaks nothing. */
async function proverOf(
  services: Pick<Services, "db">,
  leaves: Leaf[],
  { size }: Checkpoint,
  isOwn: IsOwn,
) {
  const indexes = new Set(leaves.map(({ index }) => index));
  const spans = [...indexes].flatMap((index) => inclusionPath(index, size));
  const hashOf = await readHashes(services.db, spans);

  const neighbours = new Set(spans.flatMap((span) => fewUnknownIn(span, indexes) ?? []));
  const edited = leaves.filter(({ entry }) => !entry.salt && shownForm(entry, isOwn).isEdited);
  const around = {
    shown: indexes,
    edited: new Set(edited.map(({ index }) => index)),
    unsalted: await unsaltedAmong(services.db, [...neighbours]),
  };

  return ({ entry, index }: Leaf): Proven => {
    if (!hashOf) throw journalDamaged();
    const { isEdited, ...shown } = shownForm(entry, isOwn);
    const path = inclusionPath(index, size);
    const isSafe = !isEdited && !path.some((span) => invitesGuesses(span, around));
    return { ...shown, index, proof: isSafe ? path.map((span) => hashOfSpan(span, hashOf)) : null };
  };
}

/** Seals until a checkpoint covers them all, which takes one round unless an import is ahead. */
async function sealThrough(
  services: CaseServices & Pick<Services, "notary">,
  placed: PositionedEntry[],
) {
  const positions = placed.map(({ position }) => position);
  for (;;) {
    const { checkpoint, sealed } = await sealJournal(services);
    const indexes = await indexesOf(services.db, positions);
    const locate = (each: PositionedEntry): Leaf => ({
      ...each,
      index: indexes.get(each.position) ?? Infinity,
    });
    if (placed.every((each) => locate(each).index < checkpoint.size)) return { checkpoint, locate };
    if (sealed === 0) throw journalDamaged();
  }
}
