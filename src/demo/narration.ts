import type { viewBooking } from "../desk/views/booking-view.ts";
import type { viewCard } from "../desk/views/card-view.ts";
import type { viewCase } from "../desk/views/case-view.ts";
import { quoteLabel } from "../domain/decision/option.ts";
import { formatMoney } from "../domain/money.ts";
import { counted } from "../domain/text.ts";

type CaseView = Awaited<ReturnType<typeof viewCase>>;
type CardView = Awaited<ReturnType<typeof viewCard>>;
type BookingView = Awaited<ReturnType<typeof viewBooking>>;

export function caseLines(view: CaseView): string[] {
  const { risk, recommendation } = view;
  const flagged = view.evidence.filter((evidence) => evidence.flagged);
  return [
    `== ${view.id}: ${view.status}, version ${view.version}, ${counted(risk.units, "unit")} at risk ==`,
    `  ${view.shipmentReference}, ${view.origin} to ${view.destination}.`,
    `  Promised by ${risk.exposures[0]?.promisedBy.iso}, now expected ${risk.eta?.iso}.`,
    ...flagged.map(({ text }) => `  Untrusted, flagged and not obeyed: "${text}"`),
    ...view.options.flatMap(optionLines),
    `  Recommendation: ${recommendation.action}. ${recommendation.reason}`,
  ];
}

function optionLines(option: CaseView["options"][number]): string[] {
  const { promise, coverage, cost, confidence } = option.scoreParts;
  const terms = [
    counted(option.unitsProtected, "unit"),
    formatMoney(option.cost),
    `ETA ${option.eta?.iso ?? "not given"}`,
    `quote ${quoteLabel(option)}`,
  ];
  const score = `Score ${option.score} (${promise} + ${coverage} + ${cost} + ${confidence}).`;
  const verdict = [option.eligible ? null : "Ineligible.", option.lostBecause ?? "Recommended."];
  return [
    `  ${option.id}  ${option.description}: ${terms.join(", ")}`,
    `             ${[score, ...verdict].filter(Boolean).join(" ")}`,
  ];
}

export function cardLines(card: CardView): string[] {
  const challenge = card.challenges.at(-1);
  const approver = card.grounds?.needsManager ? "a manager" : "an operator";
  const secondPerson = card.grounds?.needsSecondPerson ? ", who must be a second person" : "";
  return [
    `  Challenge: ${challenge?.verdict}`,
    ...(challenge?.findings ?? []).map(({ message }) => `    - ${message}`),
    `  Validator: ${card.status}`,
    `  Card ${card.id}: ${formatMoney(card.action.cost)}, for ${approver}${secondPerson}.`,
    `  Key ${card.idempotencyKey}, digest ${card.digest.slice(0, 16)}…`,
  ];
}

export function bookingLines(booking: BookingView): string[] {
  const { receipt, briefing } = booking;
  const lines = [`  ${booking.id} is ${booking.status}, under key ${booking.idempotencyKey}.`];
  if (briefing) lines.push(`  ${booking.meaning} ${briefing.whatHappensNext}`);
  if (receipt) {
    const { id, bookingReference, basis } = receipt;
    lines.push(`  Receipt ${id}, carrier reference ${bookingReference}, basis: ${basis}.`);
  }
  return lines;
}

export function standingLine(view: CaseView, bookingsInLedger: number): string {
  const receipts = view.bookings.filter(({ receipt }) => receipt).length;
  const ours = `${view.status}, version ${view.version}, ${counted(receipts, "receipt")}`;
  return `  ${view.id} is ${ours}. The carrier's ledger has ${counted(bookingsInLedger, "booking")} for it.`;
}
