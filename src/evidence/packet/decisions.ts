import {
  type BookAction,
  type CancelAction,
  type PlanStamp,
  planOf,
} from "../../domain/decision/action.ts";
import type { Challenge } from "../../domain/decision/challenge.ts";
import type { Decision, Grounds, Proposal } from "../../domain/decision/proposal.ts";
import { accessTie } from "../../domain/second-person.ts";
import { counted } from "../../domain/text.ts";
import type { Audit } from "../bundle/format.ts";
import type { History } from "../bundle/history.ts";
import { inDeskWords } from "./desk-words.ts";
import { amount, code, facts, inert, person, table, time, words } from "./markdown.ts";

export function decisionsSection({ format }: Audit, { records, steps }: History): string[] {
  const approvedUnder = new Map(
    steps
      .filter(({ entry }) => entry.type === "proposal.approved")
      .map(({ entry: { data } }) => [data.proposal?.id, data.reliedOn?.policyVersion]),
  );
  const cards = records.proposals.flatMap((each) => card(each, format, approvedUnder.get(each.id)));
  return [
    "## Decisions",
    ...(cards.length > 0 ? cards : ["Nothing has been put up for approval."]),
  ];
}

function card(
  proposal: Proposal,
  format: Audit["format"],
  approvedUnder = proposal.action.policyVersion,
): string[] {
  const { id, status, action, grounds, proposed, decided } = proposal;
  const decision = status === "approved" ? "Approved" : "Denied";
  return [
    `### ${inert(id)}: ${status === "pending" ? "not decided" : words(status)}`,
    facts({
      ...(action.kind === "book" ? bookingTerms(action) : cancellationTerms(action)),
      "Who may approve": grounds ? authorityIn(grounds, planOf(action)) : "A manager",
      Proposed: signature(proposed),
      [decision]: decided && signature(decided),
      "Approved under":
        approvedUnder === action.policyVersion ? null : `Policy version ${approvedUnder}`,
      "Their access": decided && accessTie(proposed.by, decided.by)?.statement,
      "Idempotency key": code(proposal.idempotencyKey),
      Digest: code(proposal.digest),
    }),
    ...(grounds ? [challengeHistory(grounds.challenges, format)] : []),
  ];
}

function bookingTerms(action: BookAction) {
  const goods = `${counted(action.units, "unit")} with ${inert(action.provider)}`;
  return {
    Action: `Book ${inert(action.optionId)}: ${goods}, for **${amount(action.cost)}**`,
    "New ETA": inert(action.eta),
    "Quote expires": time(action.quoteExpiresAt),
    "Rests on": `Case version ${action.caseVersion} and policy version ${action.policyVersion}`,
  };
}

function cancellationTerms(action: CancelAction) {
  const booking = `${inert(action.bookingId)}, the carrier's ${code(action.bookingReference)}`;
  return {
    Action: `Cancel ${booking}, which cost **${amount(action.cost)}**`,
    "Rests on": `Policy version ${action.policyVersion}`,
  };
}

function authorityIn(
  { needsManager, needsSecondPerson, shipmentSpend }: Grounds,
  plan?: PlanStamp,
): string {
  const who = needsManager ? "A manager" : "An operator or a manager";
  const other = needsSecondPerson ? " other than the proposer" : "";
  const ofPlan = plan ? `, and the plan ${inert(plan.id)} to ${amount(plan.total)}` : "";
  return `${who}${other}, as spend on the shipment comes to ${amount(shipmentSpend)}${ofPlan}`;
}

function signature({ by, at, reason }: Decision): string {
  return `By ${person(by)} at ${time(at)}.${reason ? ` Reason: ${inert(reason)}` : ""}`;
}

function challengeHistory(challenges: Challenge[], format: Audit["format"]): string {
  const rows = challenges.map(({ by, at, verdict, findings }) => [
    words(by),
    time(at),
    inDeskWords(code(verdict), format),
    findings.map(({ message }) => inert(message)).join(" ") || "None.",
  ]);
  return table(["Challenged by", "Time", "Verdict", "Findings"], rows);
}
