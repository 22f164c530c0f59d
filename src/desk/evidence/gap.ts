import { lifecycleOf, type Order } from "../../domain/booking/order.ts";
import { nextOrdinal } from "../../domain/booking/purchase.ts";
import { doubtWording } from "../../domain/booking/wording.ts";
import { stating } from "../../domain/case/evidence.ts";
import type { Change } from "../../domain/case/file.ts";
import { type Action, purchaseReferenceOf, wireReferenceOf } from "../../domain/decision/action.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import { streams } from "../../domain/journal.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal, systemActorId } from "../../domain/roles.ts";
import {
  afterGap,
  type Gap,
  type GapFound,
  type GapReconciled,
  gapWording,
} from "../../evidence/gap.ts";
import type { Database, Transaction } from "../../store/database.ts";
import { lockFiles } from "../../store/desk/files.ts";
import {
  digestsOnceSentBy,
  referencesWithUnsettled,
  setFolderStamp,
  undecidedProposals,
} from "../../store/evidence/in-doubt.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { commitAll } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { type Moment, momentOn, viewFile } from "../open-file.ts";
import { readGaps, setPaused } from "../workspace/pause.ts";
import { noteLoss } from "./lost-history.ts";
import { unrecordedRefusal } from "./unrecorded.ts";

type Loss = Pick<GapFound, "cause" | "checkpoint" | "backupTakenAt">;

/** Says that the database has lost history. Servers that notice the same loss declare it once. */
export async function declareGap(desk: Desk, loss: Loss): Promise<void> {
  const gap = await desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    const isSame = ({ checkpoint }: Gap) => checkpoint && checkpoint.root === loss.checkpoint?.root;
    return (await readGaps(tx)).some(isSame) ? null : recordGap(desk, tx, loss);
  });
  const next = "Sending is paused until a manager reconciles the gap, on the Audit page.";
  if (gap) desk.log.error({ cause: loss.cause }, `${gapWording[loss.cause]} ${next}`);
}

/** Pauses sending, and makes every `authorized` order `unknown`. */
export async function recordGap(desk: Desk, tx: Transaction, loss: Loss): Promise<GapFound> {
  await setPaused(desk, tx, systemActorId, { paused: true, reason: gapWording[loss.cause] });
  await noteLoss(desk, tx, loss);
  // The loss is on record, so the next start need not discover that the folder is another.
  await setFolderStamp(tx, null);
  const moment = await momentOn(desk, tx);
  const data: GapFound = {
    ...loss,
    doubted: await doubtAuthorized(moment),
    undecided: await openCards(moment),
  };
  await appendToJournal(tx, [
    { stream: streams.gaps, at: moment.now, actorId: systemActorId, type: "gap.found", data },
  ]);
  return data;
}

async function doubtAuthorized(moment: Moment<Transaction>): Promise<GapFound["doubted"]> {
  const files = await lockFiles(moment.db, await referencesWithUnsettled(moment.db));
  const affected = [...files.values()].map((file) => ({
    file,
    doubts: file.bookings.flatMap((booking) => afterGap(booking, moment.now) ?? []),
  }));

  const drafts = affected.map(({ file, doubts }) => ({
    file,
    changes: doubts.map(({ booking, order }) => ({ booking, ...announcementOf(order) })),
  }));
  await commitAll(moment, systemActorId, drafts);

  const orders = affected.flatMap(({ doubts }) => doubts.map(({ order }) => order));
  return orders.map(({ id, action, wireReference }) => toAskAfter(id, action, wireReference));
}

function announcementOf(order: Order) {
  const statement = `Unknown. ${lifecycleOf(order).unknown?.meaning} ${doubtWording.history_lost}`;
  return {
    type: `${order.action.kind === "book" ? "booking" : "cancellation"}.history_lost`,
    evidence: [stating("system", order.id, statement)],
  } satisfies Pick<Change, "type" | "evidence">;
}

async function openCards(moment: Moment): Promise<GapFound["undecided"]> {
  const cards = [];
  for (const card of await undecidedProposals(moment.db)) {
    cards.push(toAskAfter(card.id, card.action, await referenceIfApproved(card, moment)));
  }
  return cards;
}

async function referenceIfApproved({ action, digest }: Proposal, moment: Moment): Promise<string> {
  const { desk, db, installationId } = moment;
  if (action.kind === "cancel") return wireReferenceOf(installationId, digest);
  const { shipmentReference } = action;
  const isByDigest = (await digestsOnceSentBy(db, shipmentReference)).includes(digest);
  if (isByDigest) return wireReferenceOf(installationId, digest);

  const { file } = await viewFile({ ...desk, db }, { kind: "case", id: action.caseId });
  return purchaseReferenceOf(installationId, shipmentReference, nextOrdinal(file.bookings));
}

function toAskAfter(id: string, { caseId, provider }: Action, wireReference: string) {
  return { id, caseId, provider, wireReference };
}

/** A manager's word that the carriers' books have been compared with ours. An admin then resumes. */
export async function reconcileGap(desk: Desk, actor: Actor, id: number, account: string) {
  refuseIf(permissionRefusal(actor, "manage"));
  const before = await readGap(desk.db, id);
  if (!before.reconciled) refuseIf(await unrecordedRefusal(desk));

  return desk.db.transaction().execute(async (tx): Promise<Gap> => {
    await takeLock(tx, "workspace");
    const gap = await readGap(tx, id);
    if (gap.reconciled) return gap;

    const at = await desk.clock.now(tx);
    const data: GapReconciled = { gap: id, by: actorOnRecord(actor), account };
    await appendToJournal(tx, [
      { stream: streams.gaps, at, actorId: actor.id, type: "gap.reconciled", data },
    ]);
    return { ...gap, reconciled: { by: data.by, account, at } };
  });
}

async function readGap(db: Database, id: number): Promise<Gap> {
  const gap = (await readGaps(db)).find((each) => each.id === id);
  return found(gap, "gap", String(id));
}
