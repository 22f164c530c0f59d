import { amountRefusal, type Exchange, inBaseMinor, type Money } from "../money.ts";
import { invalid, type Refusal } from "../refusal.ts";
import { plusDays, type StatedTime } from "../time.ts";
import { freightModeOf } from "./modes.ts";

/** `port` is an airport, a seaport or a terminal. */
export const scopeEnds = ["door", "port"] as const;

/** How much of the journey a price covers. */
export interface Scope {
  from: (typeof scopeEnds)[number];
  to: (typeof scopeEnds)[number];
  includesCustoms: boolean;
}

export const doorToDoor: Scope = { from: "door", to: "door", includesCustoms: true };

/** What the rest of the journey costs and takes, where a quote covers only part of it. */
export interface MissingLegs {
  cost: Money;
  days: number;
}

export function missingLegsRefusal(
  legs: MissingLegs | undefined,
  exchange: Exchange,
): Refusal | null {
  if (!legs) return null;
  const field = "missingLegs.cost";
  if (inBaseMinor(legs.cost, exchange) !== null) return amountRefusal(legs.cost, exchange, field);
  const message = `The policy has no exchange rate for ${legs.cost.currency}. Give it in ${exchange.currency}.`;
  return invalid("no_exchange_rate", message, field);
}

/** Stands in until somebody says, so that goods at an airport never count as delivered in time. */
const daysToDoorAssumed = 2;

export function stopsShort({ from, to }: Scope): boolean {
  return from === "port" || to === "port";
}

/** "pick-up and customs clearance". Empty for a whole journey. */
export function missingFrom({ from, to, includesCustoms }: Scope): string {
  const parts = [
    ...(from === "port" ? ["pick-up"] : []),
    ...(includesCustoms ? [] : ["customs clearance"]),
    ...(to === "port" ? ["delivery to the door"] : []),
  ];
  return new Intl.ListFormat("en").format(parts);
}

export function etaAtDoor(quotedEta: StatedTime, scope: Scope, legs?: MissingLegs): StatedTime {
  return plusDays(quotedEta, legs?.days ?? (scope.to === "port" ? daysToDoorAssumed : 0));
}

/** "door to airport, without customs clearance". */
export function describeScope({ from, to, includesCustoms }: Scope, mode: string): string {
  const port = { air: "airport", express: "depot", sea: "port", road: "terminal" };
  const end = (which: Scope["from"]) =>
    which === "door" ? which : port[freightModeOf(mode) ?? "air"];
  return `${end(from)} to ${end(to)}, ${includesCustoms ? "with" : "without"} customs clearance`;
}
