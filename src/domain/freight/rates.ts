import {
  baseMoney,
  digitsOf,
  divideHalfUp,
  type Exchange,
  formatMoney,
  inBaseMinor,
  isCurrency,
  isPastLimit,
  type Money,
} from "../money.ts";
import { type FreightCargo, type FreightMode, packageCountOf } from "./cargo.ts";
import {
  chargeableWeightKg,
  describeWeighing,
  volumeDivisors,
  volumeOf,
} from "./chargeable-weight.ts";
import type { Charge, Offer, Tariff, WeightRate } from "./offer.ts";
import { asNumber, exact, formatQuantity, largerOf, wholeUnit } from "./quantity.ts";

export interface PricedOffer {
  /** The total for this cargo. Null where it is not sure, and `warnings` then says why. */
  cost: Money | null;
  chargeableWeightKg: number | null;
  working: string[];
  warnings: string[];
}

/** How far a total may be from a converted sum, since forwarders have their own exchange rates. */
const exchangeSlack = 0.02;

/** Quantity times rate, rounded half up to the currency's smallest unit. */
function times(quantity: bigint, rate: string, currency: string): Money {
  const scale = 10n ** BigInt(digitsOf(currency));
  return { minor: divideHalfUp(quantity * exact(rate) * scale, wholeUnit * wholeUnit), currency };
}

/** The quantities that rates are multiplied by. Each is null where the cargo does not say. */
type Quantities = Record<Exclude<Charge["per"], "percent">, bigint | null>;

function quantitiesOf(cargo: FreightCargo, weightKg: number | null): Quantities {
  const known = (value: number | null | undefined) => (value ? exact(value) : null);
  const measureKg = known(chargeableWeightKg(cargo, "sea"));
  return {
    shipment: wholeUnit,
    kg: known(weightKg),
    gross_kg: known(cargo.weightKg),
    wm: measureKg && measureKg / 1000n,
    package: known(packageCountOf(cargo)),
  };
}

const unitNames = { kg: "kg", gross_kg: "kg gross", wm: "W/M", package: "packages" };

/** One priced line of an offer. */
interface Line {
  amount: Money;
  /** The words are made on request, since most prices that a plan tries are never shown. */
  working(): string;
  /** How it differs from what the forwarder worked it out at. */
  mismatch: string | null;
  /** The weight that the freight is charged as, where a higher break is cheaper. */
  raisedToKg?: number;
}

/** Why a sum cannot be worked out. */
interface Gap {
  gap: string;
}

const noWeight: Gap = { gap: "The price goes by weight, and the cargo has no weight." };

function lineOf(name: string, how: () => string, worked: Money, terms: Tariff | Charge): Line {
  const flat = (amount?: string) => (amount ? times(wholeUnit, amount, worked.currency) : null);
  const minimum = flat(terms.minimum);
  const amount = minimum && minimum.minor > worked.minor ? minimum : worked;
  const raised = () =>
    amount === worked ? "" : `, raised to the minimum of ${formatMoney(amount)}`;
  const stated = flat(terms.statedAmount);
  const differs = stated && stated.minor !== amount.minor;
  return {
    amount,
    working: () => `${name}: ${how()}${formatMoney(worked)}${raised()}.`,
    mismatch: differs
      ? `${name} is stated as ${formatMoney(stated)}, but works out at ${formatMoney(amount)}.`
      : null,
  };
}

function freightLine(tariff: Tariff, quantities: Quantities): Line | Gap {
  const quantity = quantities[tariff.per];
  if (quantity === null) return noWeight;

  const unit = unitNames[tariff.per];
  const breaks = tariff.breaks.toSorted((a, b) => a.from - b.from);
  // A rate with a minimum takes small shipments too, and one is then charged as the lowest break.
  const lowest = tariff.minimum ? breaks[0] : undefined;
  const own = breaks.findLast(({ from }) => exact(from) <= quantity) ?? lowest;
  if (!own || (own.upTo !== undefined && exact(own.upTo) < quantity)) {
    return { gap: `None of the rates is for ${formatQuantity(asNumber(quantity))} ${unit}.` };
  }

  const cheapest = breaks
    .slice(breaks.indexOf(own))
    .map(({ from, rate }) => {
      const charged = largerOf(quantity, exact(from));
      return { charged, rate, amount: times(charged, rate, tariff.currency) };
    })
    .reduce((best, next) => (next.amount.minor < best.amount.minor ? next : best));
  const isRaised = cheapest.charged > quantity;
  const raised = exact(own.from) > quantity ? "the lowest break" : "the cheaper higher break";
  const name = isRaised ? `Freight, at ${raised}` : "Freight";
  const how = () => `${formatQuantity(asNumber(cheapest.charged))} ${unit} × ${cheapest.rate} = `;
  const line = lineOf(name, how, cheapest.amount, tariff);
  return isRaised && tariff.per === "kg"
    ? {
        ...line,
        raisedToKg: asNumber(cheapest.charged),
      }
    : line;
}

function chargeLine(charge: Charge, quantities: Quantities, freight: Money | null): Line | Gap {
  const { name, per, rate, currency } = charge;
  if (per === "percent") {
    if (!freight) return { gap: `${name} is a share of the freight, which is not given.` };
    if (charge.minimum && currency !== freight.currency) {
      return { gap: `${name} has a minimum in another currency than the freight.` };
    }
    const minor = divideHalfUp(BigInt(freight.minor) * exact(rate), 100n * wholeUnit);
    return lineOf(
      name,
      () => `${rate}% of ${formatMoney(freight)} = `,
      { ...freight, minor },
      charge,
    );
  }

  const quantity = quantities[per];
  if (quantity === null) {
    const missing = per === "package" ? "number of packages" : "weight";
    return { gap: `${name} goes by the ${missing}, which the cargo does not give.` };
  }
  const how = () =>
    per === "shipment"
      ? ""
      : `${formatQuantity(asNumber(quantity))} ${unitNames[per]} × ${rate} = `;
  return lineOf(name, how, times(quantity, rate, currency), charge);
}

interface Sum {
  amount: Money;
  lines: Line[];
  working(): string[];
  isConverted: boolean;
}

function totalsByCurrency(amounts: Money[]): Money[] {
  const totals = new Map<string, number>();
  for (const { minor, currency } of amounts)
    totals.set(currency, (totals.get(currency) ?? 0) + minor);
  return [...totals].map(([currency, minor]) => ({ minor, currency }));
}

/** Amounts in one currency are added in it. Several are added in the policy's currency. */
function addUp(lines: Line[], exchange: Exchange): Sum | Gap {
  const parts = totalsByCurrency(lines.map(({ amount }) => amount));
  if (parts.some(isPastLimit)) return { gap: "The charges come to more than any freight bill." };

  const ofLines = () => lines.map((line) => line.working());
  const [only] = parts;
  if (only && parts.length === 1)
    return { amount: only, lines, working: ofLines, isConverted: false };

  let total = 0;
  const conversions: string[] = [];
  for (const part of parts) {
    const minor = inBaseMinor(part, exchange);
    if (minor === null) return { gap: noRateFor(part.currency) };
    total += minor;
    if (part.currency === exchange.currency) continue;
    const converted = formatMoney(baseMoney(minor, exchange));
    conversions.push(`${formatMoney(part)} is ${converted} at the policy's exchange rate.`);
  }
  const working = () => [...ofLines(), ...conversions];
  return { amount: baseMoney(total, exchange), lines, working, isConverted: true };
}

const noRateFor = (currency: string) => `The policy has no exchange rate for ${currency}.`;

function sumOf(
  { tariff, charges }: Pick<Offer, "tariff" | "charges">,
  quantities: Quantities,
  exchange: Exchange,
): Sum | Gap {
  const freight = tariff && freightLine(tariff, quantities);
  if (freight && "gap" in freight) return freight;
  const flat = charges.find(({ isFreight }) => isFreight);
  const freightAmount =
    freight?.amount ?? (flat ? times(wholeUnit, flat.rate, flat.currency) : null);

  const lines = freight ? [freight] : [];
  for (const charge of charges) {
    const line = chargeLine(charge, quantities, freightAmount);
    if ("gap" in line) return line;
    lines.push(line);
  }
  return addUp(lines, exchange);
}

/** How the forwarder's own arithmetic differs from this sum. */
function mismatchesOf(sum: Sum, total: Money | null, exchange: Exchange): string[] {
  const ofLines = sum.lines.flatMap(({ mismatch }) => mismatch ?? []);
  if (!total || agrees(total, sum, exchange)) return ofLines;
  const both = `${formatMoney(total)}, but the charges add up to ${formatMoney(sum.amount)}`;
  return [...ofLines, `The stated total is ${both}.`];
}

function agrees(total: Money, { amount, isConverted }: Sum, exchange: Exchange): boolean {
  if (total.currency === amount.currency && !isConverted) return total.minor === amount.minor;
  const [stated, summed] = [inBaseMinor(total, exchange), inBaseMinor(amount, exchange)];
  return stated !== null && summed !== null && Math.abs(stated - summed) <= summed * exchangeSlack;
}

type Costing = Omit<PricedOffer, "chargeableWeightKg">;

/**
 * Settles the cost from the sums at our weight and at the forwarder's, which are mostly the same.
 * A stated price stands if either sum bears it out. Where two prices remain, neither is picked.
 */
function settle(offer: Offer, ours: Sum, theirs: Sum, exchange: Exchange): Costing {
  const { total } = offer;
  const isRaisedAlike = ours.lines[0]?.raisedToKg === offer.statedWeightKg;
  const isWorkedOut = total !== null || offer.tariff?.statedAmount !== undefined;
  const candidates = isRaisedAlike ? [theirs, ours] : [ours, theirs];
  const sum = candidates.find((each) => mismatchesOf(each, total, exchange).length === 0);
  if (!sum) {
    return { cost: null, working: ours.working(), warnings: mismatchesOf(ours, total, exchange) };
  }

  const warnings: string[] = [];
  if (!isRaisedAlike && ours.amount.minor !== theirs.amount.minor) {
    const [atOurs, atTheirs] = [formatMoney(ours.amount), formatMoney(theirs.amount)];
    warnings.push(`It comes to ${atTheirs} at their weight, and to ${atOurs} at ours.`);
    if (!isWorkedOut) return { cost: null, working: ours.working(), warnings };
  }
  if (total && formatMoney(total) !== formatMoney(sum.amount)) {
    const both = `${formatMoney(total)}, and the charges add up to ${formatMoney(sum.amount)}`;
    warnings.push(`The stated total is ${both} at the policy's exchange rates.`);
  }
  if (!total) warnings.push(...surchargeRisk(sum, offer.charges));
  return { cost: total ?? sum.amount, working: workingOf(sum), warnings };
}

/** Where the freight is charged as a higher break, the surcharges by the kilo may be too. */
function surchargeRisk({ lines: [freight, ...billed] }: Sum, charges: Charge[]): string[] {
  const raisedToKg = freight?.raisedToKg;
  if (!raisedToKg) return [];
  const extras = charges.flatMap(({ per, rate, currency }, at) => {
    const minor = times(exact(raisedToKg), rate, currency).minor - (billed[at]?.amount.minor ?? 0);
    return per === "kg" && minor > 0 ? { minor, currency } : [];
  });
  if (extras.length === 0) return [];
  const more = totalsByCurrency(extras).map(formatMoney).join(" and ");
  return [
    `The forwarder may bill the surcharges on ${formatQuantity(raisedToKg)} kg too: up to ${more} more.`,
  ];
}

function workingOf({ amount, lines, working }: Sum): string[] {
  return lines.length > 1 ? [...working(), `Together that is ${formatMoney(amount)}.`] : working();
}

function costOf(offer: Offer, sumAt: (side: "ours" | "theirs") => Sum | Gap, exchange: Exchange) {
  const { total, tariff, charges } = offer;
  const asStated = (warnings: string[]): Costing => ({
    cost: total,
    working: total ? [`The stated price is ${formatMoney(total)}.`] : [],
    warnings,
  });
  if (!tariff && charges.length === 0) {
    return asStated(total || offer.doubts.length > 0 ? [] : ["No price is stated."]);
  }

  const unsummed = ({ gap }: Gap) =>
    asStated(total ? [gap, "The stated total could not be checked."] : [gap]);
  const [ours, theirs] = [sumAt("ours"), sumAt("theirs")];
  if ("gap" in ours) return unsummed(ours);
  if ("gap" in theirs) return unsummed(theirs);
  return settle(offer, ours, theirs, exchange);
}

function isWellFormed({ tariff, charges }: Offer): boolean {
  const terms = tariff ? [tariff, ...charges] : charges;
  const figures = [
    ...[...(tariff?.breaks ?? []), ...charges].map(({ rate }) => rate),
    ...terms.flatMap(({ minimum = "0", statedAmount = "0" }) => [minimum, statedAmount]),
  ];
  return (
    terms.every(({ currency }) => isCurrency(currency)) &&
    figures.every((figure) => /^\d{1,12}(\.\d{1,9})?$/.test(figure))
  );
}

interface PriceBasis {
  cargo: FreightCargo;
  /** Used where the offer names none. */
  mode: FreightMode;
  exchange: Exchange;
  /** A person's figure, which then stands for both ours and theirs. */
  chargeableWeightKg?: number;
}

/** Works out what a rate comes to for this cargo, with no figure of the forwarder's to check. */
export function priceByWeight(rate: WeightRate, { cargo, mode, exchange }: PriceBasis) {
  const divisor = rate.volumeDivisor ?? volumeDivisors[mode];
  const weightKg = chargeableWeightKg(cargo, mode, divisor);
  if (weightKg === null) return noWeight;
  const terms = { tariff: rate, charges: rate.charges };
  const sum = sumOf(terms, quantitiesOf(cargo, weightKg), exchange);
  if ("gap" in sum) return sum;
  const working = () => [
    describeWeighing(cargo, divisor, weightKg),
    ...workingOf(sum),
    ...surchargeRisk(sum, rate.charges),
  ];
  return { cost: sum.amount, chargeableWeightKg: weightKg, working };
}

/** Works out what an offer costs for this cargo. */
export function priceOffer(
  offer: Offer,
  { cargo, mode: asked, exchange, chargeableWeightKg: enteredKg }: PriceBasis,
): PricedOffer {
  const mode = offer.mode ?? asked;
  const divisor = offer.volumeDivisor ?? volumeDivisors[mode];
  const ourKg = enteredKg ?? chargeableWeightKg(cargo, mode, divisor);
  const theirKg = enteredKg ?? offer.statedWeightKg;
  const weights = { ours: ourKg ?? theirKg, theirs: theirKg ?? ourKg };

  const sumAt = (side: "ours" | "theirs") =>
    isWellFormed(offer)
      ? sumOf(offer, quantitiesOf(cargo, weights[side]), exchange)
      : { gap: "A rate is not an amount in a known currency." };
  const { cost, working, warnings } = costOf(offer, sumAt, exchange);

  const goesByWeight =
    offer.tariff !== null || offer.charges.some(({ per }) => per === "kg" || per === "wm");
  const cautions: string[] = [];
  if (ourKg && theirKg && ourKg !== theirKg) {
    cautions.push(
      `They charge for ${formatQuantity(theirKg)} kg, and we make it ${formatQuantity(ourKg)} kg.`,
    );
  } else if (goesByWeight && !ourKg && theirKg) {
    cautions.push(
      `The cargo has no weight, so their ${formatQuantity(theirKg)} kg is not checked.`,
    );
  } else if (goesByWeight && ourKg && volumeOf(cargo) === 0n) {
    cautions.push("The cargo has no size, so only its weight counts. Bulky goods cost more.");
  }
  // A price for less than the goods weigh will not be the one on the invoice.
  const pricedKg = offer.coversKg ?? theirKg ?? Number.POSITIVE_INFINITY;
  const isForLess = pricedKg < (cargo.weightKg ?? 0) - 1;
  if (isForLess) {
    const both = `${formatQuantity(pricedKg)} kg, and the cargo weighs ${formatQuantity(cargo.weightKg ?? 0)} kg`;
    cautions.push(`The price is for ${both}.`);
  }
  const { namedKg = 0 } = offer;
  const mayBeHeavier = enteredKg === undefined && ourKg !== null && namedKg > ourKg;
  if (mayBeHeavier) {
    cautions.push(
      `They name ${formatQuantity(namedKg)} kg, and we make it ${formatQuantity(ourKg)} kg.`,
    );
  }
  const unconvertible = cost && inBaseMinor(cost, exchange) === null ? [cost.currency] : [];

  return {
    cost: offer.doubts.length > 0 || isForLess || mayBeHeavier ? null : cost,
    chargeableWeightKg: weights.ours,
    working:
      goesByWeight && ourKg ? [describeWeighing(cargo, divisor, ourKg), ...working] : working,
    warnings: [
      ...offer.doubts,
      ...cautions,
      ...warnings,
      ...unconvertible.map(noRateFor),
      ...(offer.notes ?? []),
    ],
  };
}
