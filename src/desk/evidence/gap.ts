import { lifecycleOf, type Order } from "../../domain/booking/order.ts";
import { doubtWording } from "../../domain/booking/wording.ts";
import { stating } from "../../domain/case/evidence.ts";
import type { Change } from "../../domain/case/file.ts";
import { type Action, wireReferenceOf } from "../../domain/decision/action.ts";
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
import { referencesWithUnsettled, undecidedProposals } from "../../store/evidence/in-doubt.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { commitAll } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { type Moment, momentOn } from "../open-file.ts";
import { readGaps, setPaused } from "../workspace/pause.ts";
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

async function doubtAuthorized(
  moment: Moment<Transaction>,
  isSuspect = (_: Order) => true,
): Promise<GapFound["doubted"]> {
  const files = await lockFiles(moment.db, await referencesWithUnsettled(moment.db));
  const affected = [...files.values()].map((file) => ({
    file,
    doubts: file.bookings
      .flatMap((booking) => afterGap(booking, moment.now) ?? [])
      .filter(({ order }) => isSuspect(order)),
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

async function openCards({ db, installationId }: Moment): Promise<GapFound["undecided"]> {
  const proposals = await undecidedProposals(db);
  return proposals.map(({ id, action, digest }) =>
    toAskAfter(id, action, wireReferenceOf(installationId, digest)),
  );
}

function toAskAfter(id: string, { caseId, provider }: Action, wireReference: string) {
  return { id, caseId, provider, wireReference };
}

/** A manager's word that the carriers' books have been compared with ours. An admin then resumes. */
export async function reconcileGap(desk: Desk, actor: Actor, id: number, account: string) {
  refuseIf(permissionRefusal(actor, "manage"));
  const before = await readGap(desk.db, id);
  if (!before.reconciled) refuseIf(await unrecordedRefusal(desk, before));

  return desk.db.transaction().execute(async (tx): Promise<Gap> => {
    await takeLock(tx, "workspace");
    const gap = await readGap(tx, id);
    if (gap.reconciled) return gap;

    // A card that was approved during the pause may have been approved in the lost history too.
    const moment = await momentOn(desk, tx);
    const suspects = new Set(gap.undecided.map(({ wireReference }) => wireReference));
    await doubtAuthorized(moment, ({ wireReference }) => suspects.has(wireReference));

    const at = moment.now;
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
