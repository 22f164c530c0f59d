import { manualConnector } from "../../src/carriers/manual/connector.ts";
import { needsCase, openCase } from "../../src/domain/case/case.ts";
import { applyReport } from "../../src/domain/case/news.ts";
import { assessRisk } from "../../src/domain/case/risk.ts";
import { applyUpdate } from "../../src/domain/case/update.ts";
import { optionFrom } from "../../src/domain/decision/option.ts";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { commitmentsOf } from "../../src/domain/decision/situation.ts";
import { statedTime } from "../../src/domain/time.ts";

export const now = "2027-01-04T09:00:00.000Z";

/** A day in January 2027, or any ISO time. */
export const on = (day: number | string) =>
  statedTime(typeof day === "number" ? `2027-01-${String(day).padStart(2, "0")}` : day);

export const usd = (dollars: number) => ({ minor: Math.round(dollars * 100), currency: "USD" });

export const line = (units: number, promisedBy, fields = {}) => ({
  units,
  promisedBy: on(promisedBy),
  ...fields,
});

export function sheetSays(known, fields) {
  const update = { reference: "S-1", lines: known?.lines ?? [line(240, 14)], ...fields };
  return applyUpdate(known, update, { source: "spreadsheet", now, workspaceZone: "UTC" });
}

/** By default 240 units, promised on the 14th and with no ETA. */
export const shipment = (fields = {}) => sheetSays(null, fields);

export const reported = (known, report) => applyReport(known, report, "operator", now);

export const riskOf = (known, recoveries = [], at = now) => assessRisk(known, recoveries, at);

export const opensCase = (known, at = now) => needsCase({ shipment: known, bookings: [], now: at });

/** A case on that shipment with these quotes, each by default all 240 by the 10th for USD 4,200. */
export function situation(known, quotes, { policy = {}, commitments = {} } = {}) {
  const inForce = { ...firstPolicy, ...policy };
  const opened = openCase(71, { shipment: known, bookings: [], now });
  const terms = { connector: "manual", mode: "air", eta: on(10), unitsProtected: 240 };
  const assured = { surchargesFinal: true, capacityConfirmed: true };
  const options = quotes.map((quote, position) =>
    optionFrom(
      { ...terms, ...assured, cost: usd(4200), confidence: 0.94, expiresAt: on(6), ...quote },
      { caseId: opened.id, position, policy: inForce, workspaceZone: "UTC", now },
    ),
  );
  return {
    now,
    policy: inForce,
    shipment: known,
    case: opened,
    options,
    commitments: { ...commitmentsOf([], 0), ...commitments },
    connectors: [manualConnector.profile],
  };
}
