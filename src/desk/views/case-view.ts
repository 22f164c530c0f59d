import type { Evidence } from "../../domain/case/evidence.ts";
import type { ChangeData } from "../../domain/case/file.ts";
import { stageOf } from "../../domain/case/queue.ts";
import { assess } from "../../domain/decision/assessment.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { caseRefusal, unsettledRefusal } from "../../domain/decision/validator.ts";
import { type JournalEntry, streams } from "../../domain/journal.ts";
import { groupBy } from "../../domain/lists.ts";
import { baseMoney } from "../../domain/money.ts";
import { found } from "../../domain/refusal.ts";
import { type Actor, may } from "../../domain/roles.ts";
import { type CaseFilter, pageOfCases, proposalsOn } from "../../store/desk/cases.ts";
import { readFiles } from "../../store/desk/files.ts";
import { readStream } from "../../store/journal.ts";
import { acceptRefusal } from "../cases/accept-delay.ts";
import type { Desk } from "../desk.ts";
import { momentOn, type OpenFile, viewFile } from "../open-file.ts";
import { currentSituation, monthSpendAt, situationOf } from "../situation.ts";
import { allowedAmong } from "./allowed.ts";
import { bookingView } from "./booking-view.ts";
import { cardSummary } from "./card-view.ts";
import { shipmentView } from "./shipment-view.ts";

export const caseActions = ["report", "add_option", "propose", "accept", "record_outside"] as const;

export async function viewCase(desk: Desk, actor: Actor, id: string) {
  const open = await viewFile(desk, { kind: "case", id });
  const situation = await currentSituation(open, id);
  const proposals = await proposalsOn(desk.db, [id]);
  const entries: JournalEntry<ChangeData>[] = await readStream(desk.db, streams.case(id));
  const bookings = open.file.bookings.map((booking) => bookingView(booking, actor, open));

  return {
    ...caseSummary(situation, proposals, open),
    shipment: shipmentView(open.file, open.now),
    bookings: bookings.filter(({ caseId }) => caseId === id),
    earlierBookings: bookings.filter(({ caseId }) => caseId !== id),
    shipmentSpend: baseMoney(situation.commitments.shipmentSpendMinor, open.policy),
    evidence: entries.flatMap(({ data, at, type }) =>
      (data.evidence ?? []).map((evidence) => ({ at, event: type, ...evidenceView(evidence) })),
    ),
    allowed: allowedOn(situation, actor),
  };
}

/** In the order of the queue. */
export async function listCases(desk: Desk, filter: CaseFilter) {
  const page = await pageOfCases(desk.db, filter);
  const references = page.items.map((row) => row.shipment_reference);
  const ids = page.items.map(({ id }) => id);

  const files = await readFiles(desk.db, references);
  const proposals = groupBy(await proposalsOn(desk.db, ids), ({ action }) => action.caseId);
  const moment = await momentOn(desk, desk.db);
  const monthSpendMinor = await monthSpendAt(moment);

  const items = page.items.map(({ id, shipment_reference: reference }) => {
    const open = { ...moment, file: found(files.get(reference), "shipment", reference) };
    return caseSummary(situationOf(open, id, monthSpendMinor), proposals.get(id) ?? [], open);
  });
  return { ...page, items };
}

function caseSummary(situation: Situation, proposals: Proposal[], open: OpenFile) {
  const { shipment } = situation;
  const assessment = assess(situation);
  const cards = proposals.map((proposal) => cardSummary(proposal, situation, open));
  const stage = stageOf(situation.case, {
    hasReadyCard: cards.some(({ status }) => status === "ready_for_human_approval"),
    hasOptions: situation.options.length > 0,
    recommends: assessment.recommendation.action,
  });
  const customers = [...new Set(shipment.lines.flatMap((line) => line.customer ?? []))];
  const { origin = null, destination = null, timeZone } = shipment;
  const route = { origin, destination, timeZone, customers };
  return { ...situation.case, ...assessment, ...route, stage, proposals: cards };
}

function evidenceView(evidence: Evidence) {
  const { trust, source } = evidence;
  return evidence.trust === "untrusted"
    ? { trust, source, text: evidence.quotation.untrusted, flagged: evidence.flagged }
    : { trust, source, text: evidence.statement, flagged: false };
}

function allowedOn(situation: Situation, actor: Actor) {
  const { status, version } = situation.case;
  const isOpen = status !== "closed";
  const mayContribute = may(actor.role, "contribute");
  const canBook = !unsettledRefusal(situation) && !caseRefusal(version, situation);

  return allowedAmong<(typeof caseActions)[number]>({
    report: mayContribute && isOpen,
    add_option: mayContribute && isOpen,
    propose: mayContribute && canBook,
    accept: !acceptRefusal(actor, situation),
    record_outside: may(actor.role, "decide") && situation.options.length > 0,
  });
}
