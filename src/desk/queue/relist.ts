import type { ShipmentFile } from "../../domain/case/file.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { groupBy } from "../../domain/lists.ts";
import { approversOf, type Listing, sortKeyOf } from "../../domain/queue/listing.ts";
import { wordsToFind } from "../../domain/queue/search.ts";
import { soonest } from "../../domain/time.ts";
import type { Transaction } from "../../store/database.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { saveListings, staleInQueue } from "../../store/desk/queue.ts";
import type { Desk } from "../desk.ts";
import { type Moment, momentOn, type OpenFile } from "../open-file.ts";
import { monthSpendAt, situationOf } from "../situation.ts";
import { caseSummary } from "../views/case-summary.ts";

/** Puts the cases of these locked files in their places in the queue. */
export async function relist(moment: Moment<Transaction>, files: ShipmentFile[]): Promise<void> {
  // A case with no option has no card and no use for the budget, and an import is all such cases.
  const quoted = files.flatMap(({ options }) => options.map(({ caseId }) => caseId));
  const proposals = quoted.length > 0 ? await proposalsOn(moment.db, quoted) : [];
  const monthSpendMinor = quoted.length > 0 ? await monthSpendAt(moment) : 0;
  const cards = groupBy(proposals, ({ action }) => action.caseId);

  const listings = files.flatMap((file) => {
    const open = { ...moment, file };
    return file.cases.map(({ id }) =>
      listingOf(situationOf(open, id, monthSpendMinor), cards.get(id) ?? [], open),
    );
  });
  await saveListings(moment.db, listings);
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
export async function refreshQueue(desk: Desk): Promise<number> {
  const references = await staleInQueue(desk.db, await desk.clock.now(desk.db), batchSize);
  if (references.length === 0) return 0;

  await desk.db.transaction().execute(async (tx) => {
    const files = await lockFiles(tx, references);
    await relist(await momentOn(desk, tx), [...files.values()]);
  });
  return references.length;
}
