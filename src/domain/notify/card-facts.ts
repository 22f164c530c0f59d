import type { Brief } from "../decision/brief.ts";
import { formatMoney, type Money } from "../money.ts";
import type { PlanBrief } from "../plan/brief.ts";
import { counted } from "../text.ts";
import { troubleNames } from "./bulletin.ts";
import type { Terms } from "./notice.ts";

const namedMax = 3;
/** So many names of this length leave room on a line for "and 997 more". */
const nameLengthMax = 60;

/** What an approver asks, by label and in that order. A blank one is left out. */
export function cardFacts(brief: Brief, { provider, cost, carriage }: Terms) {
  const { customers, goods, without, landing, convertedCost, otherOffers } = brief;
  const converted = convertedCost ? `, which is ${formatMoney(convertedCost)}` : "";
  const price = formatMoney(cost) + converted;
  const loss = without.loss ? formatMoney(without.loss) : "Not known";
  const lands = landing ? `${landing.eta.iso}, ${punctualityOf(landing)}` : "No date given";
  const whose = {
    Customer: firstOf(customers, ", "),
    Goods: firstOf(goods.map(nameOfGoods), "; "),
  };

  if (!carriage) {
    return {
      ...whose,
      "To cancel": `The booking with ${provider}`,
      "If it is cancelled": latenessOf(brief),
      "Being late then costs": loss,
      "It was booked at": price,
      "If kept, it lands": lands,
    };
  }
  const offers = otherOffers.map((offer) => {
    const arrival = offer.eta ? `, lands ${offer.eta.iso}` : "";
    return `${offer.provider}, ${formatMoney(offer.cost)} by ${offer.mode}${arrival}. ${offer.whyNot}`;
  });
  const rest = offers.length - namedMax;
  return {
    ...whose,
    "How late": latenessOf(brief),
    "Waiting costs": loss,
    "This costs": `${price}, by ${carriage.mode} with ${provider}`,
    "It lands": lands,
    "You may pay twice":
      brief.stillBookedWith.length > 0 &&
      `The late booking with ${firstOf(brief.stillBookedWith, ", ")} stands until it is cancelled.`,
    "Also offered": offers[0] ?? "Nothing. This is the only quote.",
    And: offers[1],
    "And also": offers[2],
    "On the card": rest > 0 && counted(rest, "more quote"),
  };
}

/** The same for a plan, whose total is that of its cards. */
export function planFacts(brief: PlanBrief, total: Money) {
  const { shipments, leftWaiting, customers, goods, providers, lossAvoided } = brief;
  const waiting = leftWaiting > 0 ? `, with ${leftWaiting} more left to wait` : "";
  return {
    Shipments: `${shipments} to be sent faster${waiting}`,
    Customers: firstOf(customers, ", "),
    Goods: firstOf(goods.map(nameOfGoods), "; "),
    "Waiting costs": waitingCostOf(brief),
    "This costs": `${formatMoney(total)}, with ${firstOf(providers, ", ")}`,
    "Loss avoided": lossAvoided.minor > 0 && formatMoney(lossAvoided),
  };
}

function waitingCostOf({ lossOfWaiting, uncosted }: PlanBrief): string {
  if (uncosted === 0) return formatMoney(lossOfWaiting);
  if (lossOfWaiting.minor === 0) return "Not known";
  return `At least ${formatMoney(lossOfWaiting)}. It is not known on ${counted(uncosted, "shipment")}.`;
}

function firstOf(names: string[], separator: string): string {
  const rest = names.length - namedMax;
  const named = names.slice(0, namedMax);
  return rest > 0
    ? `${named.map(shortened).join(separator)} and ${rest} more`
    : named.join(separator);
}

function shortened(name: string): string {
  const characters = [...name];
  if (characters.length <= nameLengthMax) return name;
  return `${characters.slice(0, nameLengthMax - 1).join("")}…`;
}

function nameOfGoods({ item, purchaseOrder, units }: Brief["goods"][number]): string {
  const what = item ? `${units.toLocaleString("en")} × ${item}` : counted(units, "unit");
  return purchaseOrder ? `${what} (order ${purchaseOrder})` : what;
}

function latenessOf({ without, promisedBy }: Brief): string {
  const { unitsAtRisk, daysLate, eta, exceptions } = without;
  if (unitsAtRisk === 0) return "Nothing is late";
  const promise = promisedBy ? `, promised ${promisedBy.iso}` : "";
  if (daysLate && eta) return `${counted(daysLate, "day")} late${promise}, expected ${eta.iso}`;
  const causes = exceptions.map((kind) => troubleNames[kind]).join(", ");
  return `Not known${causes && ` (${causes})`}${promise}`;
}

function punctualityOf({ daysLate }: NonNullable<Brief["landing"]>): string {
  return daysLate > 0 ? `still ${counted(daysLate, "day")} late` : "in time for the promise";
}
