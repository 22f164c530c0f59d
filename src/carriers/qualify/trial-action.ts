import type { ConnectorProfile } from "../../domain/booking/declaration.ts";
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
