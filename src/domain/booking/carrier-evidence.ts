import { isSame } from "../canonical.ts";
import { type Evidence, quotedEvidence, statedEvidence } from "../case/evidence.ts";
import type { Action } from "../decision/action.ts";
import { formatMoney } from "../money.ts";
import { counted } from "../text.ts";
import type { Booking } from "./booking.ts";
import type { Answer, Reply } from "./connector.ts";
import type { Order } from "./order.ts";
import { unknownCauseWording } from "./wording.ts";

// What a carrier said, as evidence. Its coded fields are put into our words; its own stay quoted.

export function replyEvidence(reply: Reply<unknown>, { provider, connector }: Action): Evidence[] {
  if (connector.type === "mail" && (reply.kind === "acknowledged" || reply.kind === "declined")) {
    const outcome =
      reply.kind === "declined"
        ? `refused the message. ${reply.reason?.untrusted}`
        : "took the message.";
    return [statedEvidence("system", "mail", `Our mail server ${outcome}`)];
  }
  const says = (statement: string) => statedEvidence("carrier_data", provider, statement);
  switch (reply.kind) {
    case "done":
      return [says("The carrier's reply confirms the request.")];
    case "acknowledged":
      return [says("The carrier's reply says that the request is pending.")];
    case "declined":
      return [
        reply.isUnauthorized
          ? says(`The request was not taken. ${unknownCauseWording.unauthorized}`)
          : says("The carrier's reply declines the request."),
        ...(reply.reason ? [quotedEvidence(provider, reply.reason)] : []),
      ];
    case "unknown":
      return [
        statedEvidence("system", provider, unknownCauseWording[reply.cause]),
        ...(reply.remark ? [quotedEvidence(provider, reply.remark)] : []),
      ];
    case "not_sent":
      return [
        statedEvidence(
          "system",
          provider,
          reply.reason
            ? `Nothing went out. ${reply.reason}`
            : "No connection was made, so nothing went out.",
        ),
      ];
  }
}

export function answerEvidence(answer: Answer<{ status: string }>, provider: string): Evidence {
  if (answer.kind === "no_answer") {
    return statedEvidence(
      "system",
      provider,
      `A look-up got no answer. ${unknownCauseWording[answer.cause]}`,
    );
  }
  const statuses = answer.records.map(({ status }) => status);
  const found = `${counted(statuses.length, "record")} (${statuses.join(", ")})`;
  const statement = `A look-up found ${statuses.length > 0 ? found : "nothing"}.`;
  return statedEvidence("carrier_data", provider, statement);
}

/** A carrier repeats its remark in every answer. It is quoted once. */
export function remarkEvidence(answer: Answer<unknown>, { action, dispatch }: Order): Evidence[] {
  if (answer.kind !== "answered" || !answer.remark) return [];
  return isSame(answer.remark, dispatch.remark)
    ? []
    : [quotedEvidence(action.provider, answer.remark)];
}

/** Where a booking that has just come to light is not quite what was approved. */
export function termsEvidence(before: Booking, { action, carrierRecords }: Booking): Evidence[] {
  const known = before.carrierRecords.filter(({ status }) => status === "booked");
  const fresh = carrierRecords
    .filter((record) => record.status === "booked")
    .filter((record) => !known.some((old) => old.bookingReference === record.bookingReference));

  const statements = fresh.flatMap(({ cost, charges = [], eta, costAssumed, ...record }) => [
    record.isOtherEquipment && "The carrier has confirmed other containers than the approved ones.",
    record.isOtherQuote && "The carrier's booking is for another quote than the approved one.",
    costAssumed && "The carrier states no price, so the approved one stands in.",
    !isSame(cost, action.cost) &&
      `The carrier charges ${formatMoney(cost)}, against ${formatMoney(action.cost)} approved.`,
    ...charges
      .filter(({ amount }) => amount.currency !== cost.currency)
      .map(({ amount }) => `A further ${formatMoney(amount)} is charged in another currency.`),
    eta &&
      action.eta &&
      eta > action.eta &&
      `The carrier plans to arrive on ${eta}, against ${action.eta} approved.`,
  ]);
  return statements.flatMap((each) =>
    each ? statedEvidence("carrier_data", action.provider, each) : [],
  );
}
