import { type Booking, landingOf, promiseMissedBy, recoveriesBy } from "../booking/booking.ts";
import { activeBookings } from "../booking/records.ts";
import { assessRisk, type Exposure, type Risk, splitUnits, unitsIn } from "../case/risk.ts";
import type { Shipment } from "../case/shipment.ts";
import { stopsShort } from "../freight/scope.ts";
import { groupBy } from "../lists.ts";
import { baseMoney, type Exchange, formatMoney, inBaseMinor, type Money } from "../money.ts";
import { found } from "../refusal.ts";
import { counted } from "../text.ts";
import { daysLate, type StatedTime, statedTime } from "../time.ts";
import type { AssessedOption, Assessment } from "./assessment.ts";
import { lossOfWaiting, lossParts } from "./lateness.ts";
import type { BookProposal, CancelProposal, Proposal } from "./proposal.ts";
import type { Situation } from "./situation.ts";

/** What an approver asks, with no ids or codes. The card and its e-mail both lead with it. */
export interface Brief {
  customers: string[];
  goods: { item: string | null; purchaseOrder: string | null; units: number }[];
  /** The earliest promise on those goods. */
  promisedBy: StatedTime | null;
  /** How things stand if nothing is booked, or once the booking is cancelled. */
  without: {
    unitsAtRisk: number;
    eta: StatedTime | null;
    daysLate: number | null;
    exceptions: Risk["exceptions"];
    loss: Money | null;
  };
  /** When the booking lands, and how late that is. */
  landing: { eta: StatedTime; daysLate: number } | null;
  /** Its cost in the policy's currency, where it is quoted in another. */
  convertedCost: Money | null;
  otherOffers: OtherOffer[];
  /** While it is undecided: who else is booked to carry these goods too late, and would be paid too. */
  stillBookedWith: string[];
}

interface OtherOffer extends Pick<AssessedOption, "provider" | "mode" | "cost" | "eta"> {
  whyNot: string;
}

export function briefOf(card: Proposal, situation: Situation, bookings: Booking[]): Brief {
  return card.grounds
    ? briefOfBooking(card, situation, bookings)
    : briefOfCancellation(card, situation, bookings);
}

function briefOfBooking(
  { status, action, grounds }: BookProposal,
  situation: Situation,
  bookings: Booking[],
): Brief {
  const { risk, assessment } = grounds;
  const option = assessment.options.find(({ id }) => id === action.optionId);
  const chosen = found(option, "option", action.optionId);
  const lines = splitUnits(risk.exposures, action.units).first;
  // The frozen figure is of the whole journey, which is more than is ordered if legs were added.
  const converted = chosen.missingLegs ? inBase(action.cost, situation.policy) : chosen.baseCost;
  const late = status === "pending" ? lateBookingsOf(lines, situation.shipment, bookings) : [];
  return {
    stillBookedWith: late.map((each) => each.action.provider),
    ...aboutGoods(lines, { risk, loss: assessment.lossOfWaiting, eta: chosen.eta }, situation),
    convertedCost: converted?.currency === action.cost.currency ? null : converted,
    otherOffers: otherOffers(chosen, assessment),
  };
}

/** The bookings that carry some of these lines, and will land after their promise. */
function lateBookingsOf(carried: Carried[], shipment: Shipment, bookings: Booking[]): Booking[] {
  const ids = new Set(carried.map(({ lineId }) => lineId));
  const lines = shipment.lines.filter(({ id }) => ids.has(id));
  return bookings.filter((booking) => promiseMissedBy(booking, { ...shipment, lines }));
}

function briefOfCancellation(
  { action }: CancelProposal,
  situation: Situation,
  bookings: Booking[],
): Brief {
  const { shipment, now, policy } = situation;
  const named = bookings.find(({ id }) => id === action.bookingId);
  const booking = found(named, "booking", action.bookingId);
  // Where the carrier booked it twice, the goods still travel on the other one.
  const hasTwin = activeBookings(booking).some(
    ({ bookingReference }) => bookingReference !== action.bookingReference,
  );
  const left = hasTwin ? bookings : bookings.filter((each) => each !== booking);
  const risk = assessRisk(shipment, recoveriesBy(left), now);
  const lossMinor = lossOfWaiting(lossParts({ ...situation, case: { ...situation.case, risk } }));
  const loss = lossMinor === null ? null : baseMoney(lossMinor, policy);
  const eta = statedTime(
    landingOf(booking, shipment.legs) ?? booking.receipt?.eta ?? booking.action.eta ?? "",
  );
  const lines = (booking.cover?.lines ?? []).flatMap((line) => {
    const promisedBy = statedTime(line.promisedBy);
    return promisedBy ? { ...line, promisedBy } : [];
  });
  const isConverted = action.cost.currency !== booking.pricing.currency;
  return {
    ...aboutGoods(lines, { risk, loss, eta }, situation),
    convertedCost: isConverted ? inBase(action.cost, booking.pricing) : null,
    otherOffers: [],
    stillBookedWith: [],
  };
}

function inBase(cost: Money, exchange: Exchange): Money | null {
  const minor = inBaseMinor(cost, exchange);
  return minor === null ? null : baseMoney(minor, exchange);
}

type Carried = Pick<Exposure, "lineId" | "units" | "promisedBy" | "customer">;

function aboutGoods(
  lines: Carried[],
  { risk, loss, eta }: { risk: Risk; loss: Money | null; eta: StatedTime | null },
  { shipment }: Situation,
) {
  const promisedBy = lines[0]?.promisedBy ?? null;
  const lateBy = (arrival: StatedTime) =>
    promisedBy ? daysLate(arrival, promisedBy, shipment.timeZone) : 0;
  return {
    customers: [...new Set(lines.flatMap(({ customer }) => customer ?? []))],
    goods: goodsOn(lines, shipment),
    promisedBy,
    without: {
      unitsAtRisk: risk.units,
      eta: risk.eta,
      // These units are at risk, so an ETA that says they are on time has been overtaken.
      daysLate: (risk.eta && lateBy(risk.eta)) || null,
      exceptions: risk.exceptions,
      loss,
    },
    landing: eta && { eta, daysLate: lateBy(eta) },
  };
}

export function goodsOn(carried: Carried[], shipment: Shipment): Brief["goods"] {
  const byId = new Map(shipment.lines.map((line) => [line.id, line]));
  const named = carried.map(({ lineId, units }) => {
    const { item = null, purchaseOrder = null } = byId.get(lineId) ?? {};
    return { item, purchaseOrder, units };
  });
  return largestFirst(named);
}

/** Adds up what is the same item on the same order. */
export function largestFirst(goods: Brief["goods"]): Brief["goods"] {
  const alike = groupBy(goods, ({ item, purchaseOrder }) => JSON.stringify([item, purchaseOrder]));
  return [...alike.values()]
    .flatMap((group) => (group[0] ? { ...group[0], units: unitsIn(group) } : []))
    .sort((a, b) => b.units - a.units);
}

/** A quote's earlier versions are not other offers. */
function otherOffers(chosen: AssessedOption, assessment: Assessment): OtherOffer[] {
  const isReplaced = ({ ineligibleBecause }: AssessedOption) =>
    ineligibleBecause.some(({ code }) => code === "quote_superseded");
  return assessment.options
    .filter((option) => option.id !== chosen.id && !isReplaced(option))
    .sort((a, b) => b.score - a.score)
    .map((option) => {
      const { id, provider, mode, cost, eta } = option;
      const isRecommended = id === assessment.recommendation.optionId;
      const whyNot = isRecommended ? "This was the recommendation." : shortfallOf(option, chosen);
      // A booking may have been put back since, so its quote's date would mislead.
      const isBooked = option.ineligibleBecause.some(({ code }) => code === "already_booked");
      return { provider, mode, cost, eta: isBooked ? null : eta, whyNot };
    });
}

const bars: Record<string, string> = {
  quote_expired: "Its quote had expired.",
  above_absolute_cap: "It is over the cap.",
  over_budget: "It is over this month's budget.",
  no_exchange_rate: "The policy has no rate for its currency.",
  over_capacity: "It has too little room left.",
  already_booked: "It has been booked already.",
  quote_used: "It has been tried already.",
  cargo_changed: "It was for other cargo.",
};

function shortfallOf(option: AssessedOption, chosen: AssessedOption): string {
  const [bar] = option.ineligibleBecause;
  if (bar) return bars[bar.code] ?? "It could not be booked.";
  if (!option.eta) return "It has no delivery date.";
  if (!option.keepsPromise) return "It misses the promise.";
  if (option.netBenefit && option.netBenefit.minor < 0) return "It costs more than being late.";
  if (option.unitsCovered < chosen.unitsCovered) {
    return `It carries only ${counted(option.unitsCovered, "unit")}.`;
  }
  const extraMinor = (option.baseCost?.minor ?? 0) - (chosen.baseCost?.minor ?? 0);
  if (option.baseCost && extraMinor > 0) {
    return `It costs ${formatMoney({ ...option.baseCost, minor: extraMinor })} more.`;
  }
  if (option.scope && !option.missingLegs) {
    const guess = stopsShort(option.scope) ? ", and its day at the door is a guess" : "";
    return `Its price is for part of the journey${guess}.`;
  }
  return option.confidence < chosen.confidence ? "It is less sure." : "It was passed over.";
}
