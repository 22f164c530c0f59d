import type { ConnectorProfile } from "../../domain/booking/capabilities.ts";
import type { Connector } from "../../domain/booking/connector.ts";
import type { BookAction } from "../../domain/decision/action.ts";
import { dayMs, type Instant, plusMs } from "../../domain/time.ts";

export type TrialTerms = Pick<
  BookAction,
  "shipmentReference" | "provider" | "mode" | "quoteId" | "units" | "cost"
>;

/** An action that belongs to no case. Only the terms reach the wire. */
export function trialAction(
  connector: ConnectorProfile,
  terms: TrialTerms,
  now: Instant,
): BookAction {
  const nextWeek = plusMs(now, 7 * dayMs);
  return {
    ...terms,
    kind: "book",
    connector,
    caseId: "none",
    optionId: "none",
    origin: null,
    destination: null,
    protects: [],
    eta: nextWeek.slice(0, 10),
    quoteVersion: 1,
    quoteExpiresAt: nextWeek,
    policyVersion: 0,
    caseVersion: 0,
  };
}

/** A bridge that gives quotes may book no others, so the trial uses one of its quotes if it can. */
export async function onOwnQuote(connector: Connector, action: BookAction): Promise<BookAction> {
  const { shipmentReference, origin, destination, units, quoteExpiresAt: neededBy } = action;
  const cargo = { units };
  const answer = await connector.quote?.({
    shipmentReference,
    origin,
    destination,
    neededBy,
    cargo,
  });
  const [quote] = answer?.kind === "quoted" ? answer.quotes : [];
  if (!quote) return action;
  return {
    ...action,
    provider: quote.provider ?? connector.profile.name,
    mode: quote.mode,
    quoteId: quote.quoteId ?? action.quoteId,
    quoteVersion: quote.quoteVersion ?? 1,
    eta: quote.eta?.iso ?? null,
    units: quote.unitsProtected,
    cost: quote.cost,
    cargo,
  };
}
