import { arrivalOf, type Booking } from "../booking/booking.ts";
import type { CarriedLine } from "../case/cover.ts";
import { unitsIn } from "../case/risk.ts";
import type { Line, Shipment } from "../case/shipment.ts";
import { lossOn } from "../decision/lateness.ts";
import { type AppliedCost, formatLatenessCost } from "../decision/lateness-costs.ts";
import { apportion } from "../finance/attribution.ts";
import { type Day, dayAt } from "../free-time/days.ts";
import { groupBy } from "../lists.ts";
import { type Money, storableMinor } from "../money.ts";
import { nameKey } from "../names.ts";
import { counted } from "../text.ts";
import { daysLate, type StatedTime, statedTime } from "../time.ts";
import type { Cost } from "./cost.ts";
import type { Pricing, PricingFinder } from "./pricing.ts";

// What lateness really cost, on the lines that have been delivered.

export type DeliveredShipment = Pick<Shipment, "lines" | "legs" | "timeZone" | "knownSince">;

/** A booking that is booked, with the day on which its carrier said it would come. */
export interface Leg extends Pick<Booking, "id" | "arrivedOn"> {
  eta: string | null;
  lines: CarriedLine[];
}

interface Lot {
  units: number;
  days: number;
}

interface LateLine {
  line: Line;
  deliveredOn: Day;
  lots: Lot[];
}

/** The lines of one customer that came late. */
export interface LateDelivery {
  customer: string | null;
  /** When the first of them came. */
  day: Day;
  lines: LateLine[];
}

export function lateDeliveriesOf(shipment: DeliveredShipment, legs: Leg[]): LateDelivery[] {
  const late = shipment.lines.flatMap((line): LateLine[] => {
    if (!line.deliveredAt) return [];
    const lots = lateLotsOf(line, line.deliveredAt, shipment, legs);
    if (lots.length === 0) return [];
    return [{ line, lots, deliveredOn: dayAt(line.deliveredAt, shipment.timeZone) }];
  });
  return [...groupBy(late, ({ line }) => nameKey(line.customer ?? "")).values()].map((lines) => ({
    customer: lines[0]?.line.customer ?? null,
    day: lines.map(({ deliveredOn }) => deliveredOn).sort()[0] ?? "",
    lines,
  }));
}

/** A line is delivered when its last unit is. Some may have come sooner, or been taken from stock. */
function lateLotsOf(line: Line, delivery: StatedTime, shipment: DeliveredShipment, legs: Leg[]) {
  const daysOf = (arrival: StatedTime) => daysLate(arrival, line.promisedBy, shipment.timeZone);
  const days = daysOf(delivery);
  if (days === 0) return [];

  const loads = loadsOf(line, legs);
  // Where the bookings carried all of the line, its delivery was theirs, whatever they had quoted.
  const hadRest = unitsIn(loads) < line.units;
  const onLegs = loads.map(({ leg, units }) => {
    const arrival = arrivalOf(leg, shipment.legs) ?? (hadRest ? statedTime(leg.eta ?? "") : null);
    return { units, days: Math.min(days, arrival ? daysOf(arrival) : days) };
  });
  const onLegsInTime = unitsIn(onLegs.filter((lot) => lot.days === 0));
  const soonestFirst = [
    { units: Math.max(0, (line.unitsInTime ?? 0) - onLegsInTime), days: 0 },
    ...onLegs.sort((a, b) => a.days - b.days),
    { units: line.units, days },
  ];
  const needed = firstUnits(soonestFirst, line.units - (line.stockCover ?? 0));
  return needed.filter((lot) => lot.days > 0);
}

/** What each booking carried of the line, less what a later one had to replace. */
function loadsOf({ id }: Line, legs: Leg[]): { leg: Leg; units: number }[] {
  let loads: { leg: Leg; units: number }[] = [];
  for (const leg of legs) {
    const carried = leg.lines.find(({ lineId }) => lineId === id);
    if (!carried) continue;
    const standing = firstUnits(loads, unitsIn(loads) - carried.replaces);
    loads = [...standing, { leg, units: carried.units }];
  }
  return loads;
}

function firstUnits<Item extends { units: number }>(items: Item[], count: number): Item[] {
  let left = count;
  return items.flatMap((item) => {
    const units = Math.min(item.units, left);
    left -= Math.max(0, units);
    return units > 0 ? [{ ...item, units }] : [];
  });
}

export interface Penalty extends LateDelivery, Pick<Cost, "unpriced" | "isByEarlierPolicy"> {
  amounts: Money[];
  /** The cost of lateness that was used on each line. */
  terms: AppliedCost[];
}

export function penaltiesOf(
  shipment: DeliveredShipment,
  legs: Leg[],
  pricingIn: PricingFinder,
): Penalty[] {
  const penalties = lateDeliveriesOf(shipment, legs).map(
    (late): Penalty => ({ amounts: [], terms: [], isByEarlierPolicy: false, ...late }),
  );
  for (const [month, theirs] of groupBy(penalties, ({ day }) => day.slice(0, 7))) {
    for (const charge of chargesOn(theirs, pricingIn(month, shipment.knownSince))) {
      addCharge(charge);
    }
  }
  return penalties;
}

type ChargedLine = LateLine & { penalty: Penalty; cost: AppliedCost | null; isOutdated: boolean };

/** As on a card: a percentage or a line's own cost is for each line, and any other is charged once. */
function chargesOn(penalties: Penalty[], { costOf, isOutdatedFor }: Pricing): ChargedLine[][] {
  const lines = penalties.flatMap((penalty) =>
    penalty.lines.map((late) => {
      const terms = { latenessCost: late.line.latenessCost ?? null, customer: late.line.customer };
      return { penalty, cost: costOf(terms), isOutdated: isOutdatedFor(terms), ...late };
    }),
  );
  const isItsOwn = (cost: AppliedCost) => "percent" in cost || cost.source === "line";
  const keyOf = ({ cost, line }: ChargedLine) => (!cost || isItsOwn(cost) ? line : cost.customer);
  return [...groupBy(lines, keyOf).values()];
}

/** The default cost can be on several customers' lines, who then share it by their late units. */
function addCharge(lines: ChargedLine[]): void {
  const amount = amountOf(lines);
  const weights = lines.map(({ lots }) => unitsIn(lots));
  const parts = amount && typeof amount !== "string" ? apportion(amount.minor, weights) : [];
  for (const [place, { penalty, cost, isOutdated }] of lines.entries()) {
    if (typeof amount === "string") penalty.unpriced ??= amount;
    else if (amount) penalty.amounts.push({ ...amount, minor: parts[place] ?? 0 });
    if (cost) penalty.terms.push(cost);
    penalty.isByEarlierPolicy ||= isOutdated;
  }
}

/** In the currency of the cost or of the goods, so that one with no exchange rate is not lost. */
function amountOf(lines: ChargedLine[]): Money | NonNullable<Cost["unpriced"]> | null {
  const [first] = lines;
  if (!first?.cost) return "no_cost";
  const { cost, line } = first;
  const currency = "amount" in cost ? cost.amount.currency : line.value?.currency;
  // As on a card, 0% is nothing whatever the goods are worth.
  if (!currency) return "percent" in cost && cost.percent === 0 ? null : "no_value";

  const valued = line.value && { units: line.units, value: line.value };
  const lots = lines.flatMap((each) => each.lots);
  const minor = lossOn({ cost, valued }, lots, { policy: { currency, exchangeRates: {} } });
  return typeof minor === "number" && minor === storableMinor(minor)
    ? { minor, currency }
    : "too_large";
}

/** "40 units, up to 6 days late, at USD 75.00 a unit". */
export function describePenalty({ lines, terms }: Penalty): string {
  const lots = lines.flatMap((line) => line.lots);
  const days = lots.reduce((most, lot) => Math.max(most, lot.days), 0);
  const upTo = lots.some((lot) => lot.days < days) ? "up to " : "";
  const rates = [...new Set(terms.map(formatLatenessCost))];
  const rate = rates.length === 1 ? `, at ${rates.join()}` : "";
  return `${counted(unitsIn(lots), "unit")}, ${upTo}${counted(days, "day")} late${rate}`;
}
