import { unsettledIn } from "../../domain/booking/booking.ts";
import { spendOf } from "../../domain/booking/spend.ts";
import type { ShipmentFile } from "../../domain/case/file.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { groupBy, sum, upsert } from "../../domain/lists.ts";
import type { Passage } from "../../domain/notify/announce.ts";
import { approversOf, type Listing, sortKeyOf } from "../../domain/queue/listing.ts";
import { wordsToFind } from "../../domain/queue/search.ts";
import { monthOf, soonest } from "../../domain/time.ts";
import { pendingProposalsOn } from "../../store/desk/cases.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { listingRows, staleInQueue } from "../../store/desk/queue.ts";
import { write } from "../../store/write.ts";
import type { Desk } from "../desk.ts";
import { workBatch } from "../health/set-aside.ts";
import { type Moment, momentOn, type OpenFile } from "../open-file.ts";
import { monthSpendAt, situationOf } from "../situation.ts";
import { caseSummary } from "../views/case-summary.ts";

/** The places in the queue of these locked files' cases, once changes not yet written are in. */
export async function listingsAfter(moment: Moment, passages: Passage[]): Promise<Listing[]> {
  // A case with no option has no card and no use for the budget, and an import is all such cases.
  const quoted = passages.filter(({ after }) => after.options.length > 0);
  const cards = groupBy(await openCardsAfter(moment, quoted), ({ action }) => action.caseId);
  const monthSpendMinor = quoted.length > 0 ? await monthSpendAfter(moment, quoted) : 0;

  return passages.flatMap(({ after: file }) => {
    const open = { ...moment, file };
    return file.cases.map(({ id }) =>
      listingOf(situationOf(open, id, monthSpendMinor), cards.get(id) ?? [], open),
    );
  });
}

async function openCardsAfter({ db }: Moment, passages: Passage[]): Promise<Proposal[]> {
  // While an order is on its way, the only card that can be approved cancels an earlier booking.
  const idle = passages.filter(
    ({ after: { bookings } }) =>
      bookings.length > 1 || unsettledIn(bookings) !== "booking_in_progress",
  );
  const caseIds = idle.flatMap(({ after }) => after.cases.map(({ id }) => id));
  const changed = idle.flatMap(({ changes }) => changes.flatMap(({ proposal }) => proposal ?? []));
  return changed.reduce(upsert, await pendingProposalsOn(db, caseIds));
}

async function monthSpendAfter(moment: Moment, passages: Passage[]): Promise<number> {
  if (moment.policy.monthlyBudgetMinor === null) return 0;
  const month = monthOf(moment.now, moment.desk.timeZone);
  const spentIn = ({ bookings }: ShipmentFile) =>
    sum(bookings.filter(({ pricing }) => pricing.month === month).map(spendOf));
  const unwritten = passages.map(({ before, after }) => spentIn(after) - spentIn(before));
  return (await monthSpendAt(moment)) + sum(unwritten);
}

function listingOf(situation: Situation, proposals: Proposal[], open: OpenFile): Listing {
  const summary = caseSummary(situation, proposals, open);
  const { stage, deadline, lossOfWaiting, snoozedUntil } = summary;
  const ready = summary.proposals.filter(({ status }) => status === "ready_for_human_approval");
  const expiries = situation.options
    .map(({ expiresAt }) => expiresAt)
    .filter((at) => at > open.now);

  return {
    case: situation.case,
    stage,
    sortKey: sortKeyOf(situation.case, deadline, lossOfWaiting),
    isSnoozed: snoozedUntil !== null,
    incident: summary.incident,
    loss: lossOfWaiting,
    approvers: ready.map(approversOf),
    words: wordsToFind(summary.id, situation.shipment),
    policyVersion: situation.policy.version,
    reviewAt: stage === "done" ? null : soonest([snoozedUntil, ...expiries]),
  };
}

const batchSize = 200;

/** Moves one batch of the cases that an expiry, a snooze's end or a new policy has displaced. */
export function refreshQueue(desk: Desk): Promise<number> {
  return workBatch(desk, {
    job: "refresh of the queue",
    limit: batchSize,
    find: async (limit) => staleInQueue(desk.db, await desk.clock.now(desk.db), limit),
    recordOf: (reference) => reference,
    work: (references) => refresh(desk, references),
  });
}

async function refresh(desk: Desk, references: string[]): Promise<void> {
  await desk.db.transaction().execute(async (tx) => {
    const files = await lockFiles(tx, references);
    const unchanged = [...files.values()].map((file) => ({
      before: file,
      changes: [],
      after: file,
    }));
    await write(tx, ...listingRows(await listingsAfter(await momentOn(desk, tx), unchanged)));
  });
}
