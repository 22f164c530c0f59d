import type { EntryData } from "../../domain/case/entries.ts";
import type { Evidence } from "../../domain/case/evidence.ts";
import { type HoldNeed, holdNeeds } from "../../domain/case/hold.ts";
import { attachmentsIn, sortedByOwner, withoutRemoved } from "../../domain/decision/attachment.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { caseRefusal, unsettledRefusal } from "../../domain/decision/validator.ts";
import { streams } from "../../domain/journal.ts";
import { baseMoney } from "../../domain/money.ts";
import { type Actor, may } from "../../domain/roles.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import { planLeavingOut } from "../../store/desk/plans.ts";
import { readStream } from "../../store/journal.ts";
import { readMailProgress } from "../../store/mail/progress.ts";
import { acceptRefusal } from "../cases/accept-delay.ts";
import { claimView } from "../claims/view-claims.ts";
import { readShipmentContext } from "../context.ts";
import type { CaseServices } from "../services.ts";
import { currentSituation } from "../situation.ts";
import { allowedAmong } from "./allowed.ts";
import { bookingView } from "./booking-view.ts";
import { caseSummary } from "./case-summary.ts";
import { shipmentView } from "./shipment-view.ts";

export const caseActions = [
  "report",
  "triage",
  "revise_lines",
  "add_option",
  "attach",
  "propose",
  "accept",
  "record_outside",
] as const;

const holdChoices = (Object.keys(holdNeeds) as HoldNeed[]).map((need) => ({
  need,
  ...holdNeeds[need],
}));

export async function viewCase(services: CaseServices, actor: Actor, id: string) {
  const open = await readShipmentContext(services, { kind: "case", id });
  const situation = await currentSituation(open, id);
  const proposals = await proposalsOn(services.db, [id]);
  const entries = await readStream<EntryData>(services.db, streams.case(id));
  const mailOn = await readMailProgress(services.db, [id]);
  const bookings = open.record.bookings.map((booking) => bookingView(booking, actor, open));
  const { claims = [], status } = situation.case;
  const isOpen = status === "detected";

  return {
    ...caseSummary(situation, proposals, mailOn(id), open),
    shipment: shipmentView(open.record, open.now),
    bookings: bookings.filter(({ caseId }) => caseId === id),
    earlierBookings: bookings.filter(({ caseId }) => caseId !== id),
    shipmentSpend: baseMoney(situation.commitments.shipmentSpendMinor, open.policy),
    ...sortedByOwner(withoutRemoved(attachmentsIn(entries.map(({ data }) => data)))),
    leftOutOfPlan: isOpen ? await planLeavingOut(services.db, id) : null,
    holdChoices,
    claims: await Promise.all(claims.map((claim) => claimView(claim, mailOn(id), open))),
    evidence: entries.flatMap(({ data, at, type }) =>
      (data.evidence ?? []).map((evidence) => ({ at, event: type, ...evidenceView(evidence) })),
    ),
    allowed: allowedOn(situation, actor),
  };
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
    triage: may(actor.role, "decide"),
    revise_lines: mayContribute && isOpen,
    add_option: mayContribute && isOpen,
    attach: mayContribute,
    propose: mayContribute && canBook,
    accept: !acceptRefusal(actor, situation),
    record_outside: may(actor.role, "decide") && situation.options.length > 0,
  });
}
