import { z } from "zod";
import type { CarrierQuote, QuoteAnswer } from "../../domain/booking/connector.ts";
import { roundedMoney } from "../../domain/money.ts";
import { counted, untrusted } from "../../domain/text.ts";
import { statedTime } from "../../domain/time.ts";
import type { Exchange } from "../exchange.ts";
import { answerToSilence, noAnswer, orNull, read, readEach, reference, strictly } from "../wire.ts";
import { errorIn } from "./errors.ts";

const rate = z
  .object({
    id: reference,
    mode: orNull(z.string()),
    carrier: reference,
    service: reference,
    rate: z.string(),
    currency: z.string(),
    billing_type: orNull(z.string()),
    delivery_days: orNull(z.int().min(0)).catch(null),
    delivery_date: orNull(z.string()),
    delivery_date_guaranteed: orNull(z.boolean()),
  })
  .transform(
    strictly((wire) => {
      const cost = roundedMoney(wire.rate, wire.currency);
      return cost && { ...wire, cost };
    }),
  );
type Rate = z.output<typeof rate>;

const rated = z.object({
  id: reference,
  rates: z.array(z.unknown()),
  messages: z.array(z.object({ carrier: z.string(), message: z.string() })).catch([]),
});

export function ratesAnswer(exchange: Exchange, units: number): QuoteAnswer {
  if (exchange.kind !== "response") return answerToSilence(exchange);
  const error = errorIn(exchange);
  if (error) return { kind: "declined", reason: error.reason };
  if (exchange.status !== 200 && exchange.status !== 201) return noAnswer("unexpected_status");

  const shipment = read(exchange.body, rated);
  if (!shipment) return noAnswer("unreadable_reply");
  const { values, unreadable } = readEach(shipment.rates, rate);
  // Where a carrier gives no rate, this is the only place that says why.
  const messages = shipment.messages.map(({ carrier, message }) => `${carrier}: ${message}`);
  return {
    kind: "quoted",
    quotes: values.map((each) => quoteOf(each, shipment.id, units)),
    unreadable,
    remark: messages.length > 0 ? untrusted(messages.join("\n")) : null,
  };
}

function quoteOf(rate: Rate, shipmentId: string, units: number): CarrierQuote {
  const { carrier, delivery_date: date } = rate;
  return {
    provider: rate.billing_type === "carrier" ? carrier : `${carrier} via EasyPost`,
    mode: "parcel",
    description: describe(rate),
    quoteId: rate.id,
    handle: shipmentId,
    // The day alone: a local day comes as midnight UTC, so the time and its "Z" mean nothing.
    eta: date === null ? null : statedTime(date.slice(0, 10)),
    unitsProtected: units,
    cost: rate.cost,
    // Fees are added at purchase, and carriers weigh the parcel again.
    surchargesFinal: false,
  };
}

function describe(rate: Rate): string {
  const { delivery_date: date, delivery_days: days } = rate;
  const remarks = [
    date !== null && rate.delivery_date_guaranteed && "date guaranteed",
    date === null && days !== null && `usually ${counted(days, "day")} in transit`,
    rate.mode === "test" && "a test label that moves nothing",
  ];
  return [`${rate.carrier} ${rate.service}`, ...remarks.filter(Boolean)].join(", ");
}
