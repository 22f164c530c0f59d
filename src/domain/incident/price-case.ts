import { isSame } from "../canonical.ts";
import { splitUnits } from "../case/risk.ts";
import { capacityUsedBy, measureOf, type Share } from "../decision/capacity.ts";
import { type Option, optionsMax, type Quote } from "../decision/option.ts";
import { latestUnder } from "../decision/quote-version.ts";
import { priceAtRate, type Rated } from "../decision/rated.ts";
import type { Situation } from "../decision/situation.ts";
import type { FreightCargo } from "../freight/cargo.ts";
import { chargeableWeightKg } from "../freight/chargeable-weight.ts";
import type { ItemDefaults } from "../freight/item-defaults.ts";
import { cargoOfUnits } from "../freight/part-cargo.ts";
import { goodsHaveChanged, quotedGoodsOf } from "../freight/quoted-goods.ts";
import { doorToDoor, etaAtDoor } from "../freight/scope.ts";
import { askRefusal } from "../mail/rfq.ts";
import { conflict, type Refusal } from "../refusal.ts";
import { counted } from "../text.ts";
import { isAfter } from "../time.ts";
import { describeLane, isAmongLanes, laneOfShipment } from "./lanes.ts";
import type { SharedQuote, SharedTerms } from "./shared-quote.ts";

// What a shared quote comes to on one case, by that case's own cargo.

export type CaseQuote = Quote & { rated: Rated; shared: Share };

export type Pricing =
  | { kind: "new"; quote: CaseQuote; cargo: FreightCargo }
  | { kind: "held"; option: Option }
  | { kind: "left_out"; refusal: Refusal };

export function pricingOn(
  quote: SharedQuote,
  situation: Situation,
  defaults: ItemDefaults,
): Pricing {
  const { options, commitments, shipment } = situation;
  const held = options.findLast(
    ({ shared, partOf }) => shared?.id === quote.id && shared.version === quote.version && !partOf,
  );
  if (held?.withdrawn) {
    const message = `${held.withdrawn.by.name} withdrew it from this case.`;
    return { kind: "left_out", refusal: conflict("quote_withdrawn", message) };
  }
  // Another option would supersede this one, and so stop an order for it that has not gone yet.
  if (held && commitments.unsettledBookingId) return { kind: "held", option: held };

  const priced = unfitRefusal(quote.terms, situation) ?? priceFor(quote, situation, defaults);
  if ("code" in priced) return { kind: "left_out", refusal: priced };

  const { unitsProtected, rated, shared } = priced.quote;
  const isCurrent =
    held?.shared &&
    isSame([held.unitsProtected, held.shared.uses], [unitsProtected, shared.uses]) &&
    isSame((held.rated ?? rated).cargo, rated.cargo) &&
    !goodsHaveChanged(held.shared.goods, shipment);
  if (isCurrent) return { kind: "held", option: held };
  if (options.length < optionsMax) return { kind: "new", ...priced };
  const refusal = conflict("too_many_options", `A case holds ${optionsMax} options at most.`);
  return { kind: "left_out", refusal };
}

function unfitRefusal(terms: SharedTerms, { case: current, shipment }: Situation): Refusal | null {
  const notNeeded = askRefusal(current);
  if (notNeeded) return notNeeded;

  const lane = laneOfShipment(shipment);
  if (!isAmongLanes(lane, terms.lanes)) {
    const message = `The rate is not for ${describeLane(lane)}. Enter a rate for that lane.`;
    return conflict("other_lane", message);
  }
  const { eta, overdue } = current.risk;
  const arrival = etaAtDoor(terms.eta, terms.scope ?? doorToDoor, terms.missingLegs);
  if (eta && !overdue && !isAfter(eta, arrival, shipment.timeZone)) {
    return conflict(
      "no_sooner",
      "It arrives no sooner than the shipment will. Ask for a faster one.",
    );
  }
  return null;
}

function priceFor(quote: SharedQuote, situation: Situation, defaults: ItemDefaults) {
  const { shipment, policy, case: current } = situation;
  const { terms } = quote;
  const partsOf = (units: number) => splitUnits(current.risk.exposures, units).first;
  const cargoOf = (units: number) => cargoOfUnits(shipment, partsOf(units), defaults);

  const unfit = cargoRefusal(terms, cargoOf(current.risk.units));
  if (unfit) return unfit;
  const units = mostThatFit(terms, current.risk.units, cargoOf);
  if (units === 0) {
    return conflict("capacity_too_small", "One unit weighs more than the whole capacity.");
  }
  const cargo = cargoOf(units);
  const priced = priceAtRate(terms.rate, { units, cargo, mode: terms.mode, exchange: policy });
  if ("code" in priced) {
    const message = `${priced.message} Put the cargo or the rate right, and price it again.`;
    return { ...priced, message };
  }

  const rest = current.risk.units - units;
  const shortfall = `It has room for ${counted(units, "unit")}, which leaves ${counted(rest, "unit")} at risk.`;
  const working = [...(rest > 0 ? [shortfall] : []), ...priced.rated.working];
  const lineIds = partsOf(units).map(({ lineId }) => lineId);
  const shared: Share = {
    id: quote.id,
    version: quote.version,
    rfqId: quote.source?.rfqId ?? null,
    per: measureOf(terms.rate),
    capacity: terms.capacity ?? null,
    uses: capacityUsedBy(units, priced.rated),
    goods: quotedGoodsOf(shipment, lineIds),
  };
  const { connector, mode, description, eta, expiresAt, scope, missingLegs } = terms;
  const { surchargesFinal, capacityConfirmed } = terms;
  const onCase: CaseQuote = {
    ...{ connector, mode, description, eta, expiresAt, scope, missingLegs },
    ...{ surchargesFinal, capacityConfirmed },
    ...identityOn(quote, situation.options),
    unitsProtected: units,
    cost: priced.cost,
    rated: { ...priced.rated, working },
    shared,
  };
  return { quote: onCase, cargo };
}

function cargoRefusal(terms: SharedTerms, cargo: FreightCargo): Refusal | null {
  if (cargo.dangerousGoods && !terms.takesDangerousGoods) {
    const message =
      "It holds dangerous goods. If the rate covers those, say so in a new version. If not, ask from the case.";
    return conflict("dangerous_goods", message);
  }
  if (terms.rate.per === "unit" || cargo.weightKg) return null;
  return conflict(
    "no_weight",
    "Its weight is not known. Enter it on the case, and price it again.",
  );
}

/** The whole capacity decides, since what is left of it would tell of other cases' bookings. */
function mostThatFit(
  { rate, mode, capacity }: SharedTerms,
  unitsAtRisk: number,
  cargoOf: (units: number) => FreightCargo,
): number {
  if (capacity === undefined) return unitsAtRisk;
  if (rate.per === "unit") return Math.min(unitsAtRisk, capacity);

  const fits = (units: number) =>
    (chargeableWeightKg(cargoOf(units), mode, rate.volumeDivisor) ?? Infinity) <= capacity;
  if (fits(unitsAtRisk)) return unitsAtRisk;
  let [fitting, tooMany] = [0, unitsAtRisk];
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (fits(middle)) fitting = middle;
    else tooMany = middle;
  }
  return fitting;
}

/** It supersedes whatever the case holds under the same number, unless that is another shared quote. */
function identityOn({ id, version, terms }: SharedQuote, options: Option[]) {
  const { connector, provider, forwarderId, quoteNumber } = terms;
  const under = (quoteId: string) => latestUnder({ connector, provider, quoteId }, options);
  const isAnothers = ({ shared, withdrawn }: Option) => shared && shared.id !== id && !withdrawn;
  const keepsNumber = quoteNumber && !forwarderId && !under(quoteNumber).some(isAnothers);

  const quoteId = keepsNumber ? quoteNumber : id;
  const [held] = under(quoteId);
  return {
    provider,
    quoteId,
    quoteVersion: Math.max(version, (held?.quoteVersion ?? 0) + 1),
    ...(held && { provider: held.provider, quoteId: held.quoteId }),
  };
}
