import { goodsHaveChanged } from "../freight/quoted-goods.ts";
import { baseMoney, formatMoney, inBaseMinor } from "../money.ts";
import { conflict, type Refusal } from "../refusal.ts";
import { formatInstant } from "../time.ts";
import { stillDescribes } from "./cargo.ts";
import { isOnOlderDraft, newerVersionOf, type Option } from "./option.ts";
import { roomOnSplit } from "./part-option.ts";
import { connectorNamed, type Situation } from "./situation.ts";

/** Finds the amount in the sentence that says a quote is over budget. */
export const budgetLeft = /(?<=budget has only ).{1,40}?(?= left\.)/;

/** Every reason that this option cannot be bought, whatever it scores. */
export function ineligibilityReasons(option: Option, situation: Situation): Refusal[] {
  const bars: Refusal[] = [];
  const bar = (code: string, message: string) => bars.push(conflict(code, message));

  if (option.withdrawn) {
    const { by, replacedBy } = option.withdrawn;
    const message = replacedBy
      ? `${replacedBy} has replaced this quote.`
      : `${by.name} withdrew this quote.`;
    bar("quote_withdrawn", message);
  }
  if (situation.now >= option.expiresAt) {
    bar("quote_expired", `The quote expired at ${formatInstant(option.expiresAt)}.`);
  }
  const newer = newerVersionOf(option, situation.options);
  if (newer) bar("quote_superseded", `${newer.id} is a newer version of this quote.`);
  if (!option.withdrawn && !newer && isOfOutdatedQuote(option, situation)) {
    bar("quote_superseded", "The quote that this came from has been replaced or withdrawn.");
  }

  if (!connectorNamed(option.connector, situation)) {
    bar("connector_missing", `No connector named "${option.connector}" is configured.`);
  }
  if (situation.commitments.bookedOptionIds.includes(option.id)) {
    // Its own cost is already in the spend, so the limits have nothing to add.
    bar("already_booked", "This quote has already been used for a booking.");
    return bars;
  }

  if (isOnOrderedRequest(option, situation)) {
    bar(
      "quote_used",
      "Another quote for the same request has been ordered. Ask again for the rest.",
    );
  } else if (option.shared && goodsHaveChanged(option.shared.goods, situation.shipment)) {
    bar(
      "cargo_changed",
      "The cargo or the places have changed since it was priced. Price it again.",
    );
  } else if (option.byMail && goodsHaveChanged(option.byMail.goods, situation.shipment)) {
    bar("cargo_changed", "The cargo or the places have changed since they were asked. Ask again.");
  } else if (option.cargo && !stillDescribes(option.cargo, situation.case.cargo)) {
    bar("cargo_changed", "The cargo details have changed since it was quoted.");
  } else if (isOnOlderDraft(option, situation.options)) {
    bar("quote_superseded", `There are newer quotes from ${option.connector}.`);
  } else if (option.handle && situation.commitments.spentHandles?.includes(option.handle)) {
    // Two requests on one draft could not be told apart when the carrier is asked about either.
    bar("quote_used", "A purchase has been tried on this set of quotes. Get new ones.");
  } else if (situation.commitments.declinedOptionIds?.includes(option.id)) {
    bar("quote_used", "The order on this quote was refused. Ask for a new quote.");
  }
  if (situation.commitments.sharedQuoteBars?.[option.id] === "no_room") {
    bar("over_capacity", "Other bookings on this shared quote leave too little room for this one.");
  } else if (option.unitsProtected > roomOnSplit(option, situation)) {
    bar("over_capacity", "An earlier booking on this quote leaves too little room for this one.");
  }
  return [...bars, ...spendBars(option, situation)];
}

function isOfOutdatedQuote({ id, partOf }: Option, { options, commitments }: Situation): boolean {
  const isOfWithdrawn = options.some((whole) => whole.id === partOf && whole.withdrawn);
  return isOfWithdrawn || commitments.sharedQuoteBars?.[id] === "outdated";
}

/** To a forwarder, one request is one shipment, however many prices it gave. */
function isOnOrderedRequest({ byMail }: Option, { options, commitments }: Situation): boolean {
  const ordered = options.filter(({ id }) => commitments.bookedOptionIds.includes(id));
  return byMail !== undefined && ordered.some((other) => other.byMail?.rfqId === byMail.rfqId);
}

function spendBars({ cost }: Option, { policy, commitments }: Situation): Refusal[] {
  const costMinor = inBaseMinor(cost, policy);
  if (costMinor === null) {
    const message = `The policy has no exchange rate for ${cost.currency}. An admin can add one.`;
    return [conflict("no_exchange_rate", message)];
  }

  const shown = (minor: number) => formatMoney(baseMoney(minor, policy));
  const bars: Refusal[] = [];

  const total = commitments.shipmentSpendMinor + costMinor;
  if (total > policy.absoluteCapMinor) {
    const cap = shown(policy.absoluteCapMinor);
    const message = `Spend on this shipment would be ${shown(total)}, above the cap of ${cap}.`;
    bars.push(conflict("above_absolute_cap", message));
  }

  const leftMinor = (policy.monthlyBudgetMinor ?? Infinity) - commitments.monthSpendMinor;
  if (costMinor > Math.max(0, leftMinor)) {
    const message = `This month's budget has only ${shown(Math.max(0, leftMinor))} left.`;
    bars.push(conflict("over_budget", message));
  }
  return bars;
}
