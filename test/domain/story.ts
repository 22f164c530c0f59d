import { manualConnector } from "../../src/carriers/manual/connector.ts";
import { acceptanceOf } from "../../src/domain/case/acceptance.ts";
import { needsCase, openCase } from "../../src/domain/case/case.ts";
import { coverFor } from "../../src/domain/case/cover.ts";
import { assessRisk } from "../../src/domain/case/risk.ts";
import { newShipmentRecord } from "../../src/domain/case/shipment-record.ts";
import { optionFrom } from "../../src/domain/decision/option.ts";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { commitmentsOf } from "../../src/domain/decision/situation.ts";
import { factsOfEnding, factsOfReport } from "../../src/domain/facts/by-hand.ts";
import { factsOfUpdate } from "../../src/domain/facts/from-update.ts";
import { reviseShipment } from "../../src/domain/facts/revise.ts";
import { emptyLog, logOf } from "../../src/domain/facts/statement.ts";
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

/** Each shipment's facts and events, so that a story can go on from any of its earlier states. */
const pasts = new WeakMap();

export function revised(
  known,
  { stated = [], events, bookings = [], at = now, reference = "S-1" },
) {
  const past = pasts.get(known) ?? { log: emptyLog, events: [] };
  const { shipment, facts } = reviseShipment(
    {
      ...{ reference: known?.reference ?? reference, log: past.log, bookings },
      ...{ edit: { stated, retracted: [] }, events: events ?? past.events },
    },
    { workspaceZone: "UTC", now: at },
  );
  if (!facts && !events) return known;
  pasts.set(shipment, {
    log: facts ? logOf([facts], past.log) : past.log,
    events: events ?? past.events,
  });
  return shipment;
}

export const logBehind = (known) => pasts.get(known)?.log ?? emptyLog;
const rowsOf = (known) => known?.lines.map(({ id: _, partDelivered: __, ...row }) => row);

export function sheetSays(known, fields, { feed = "ERP", carried = [], at = now, ...intake } = {}) {
  const update = { reference: "S-1", lines: rowsOf(known) ?? [line(240, 14)], ...fields };
  const { reference } = update;
  const source = { kind: "feed", id: feed, name: feed };
  const before = {
    shipment: known ?? newShipmentRecord(reference).shipment,
    log: logBehind(known),
  };
  const { news } = factsOfUpdate(
    update,
    { ...before, carried: new Set(carried), wasLeftOut: false },
    { source, ...intake },
  );
  return revised(known, { stated: news ? [{ source, ...intake, ...news }] : [], at, reference });
}

/** By default 240 units, promised on the 14th and with no ETA. */
export const shipment = (fields = {}) => sheetSays(null, fields);

const operator = { kind: "person", id: "operator", name: "operator" };
export const personSays = (known, facts, at = now) =>
  revised(known, { stated: [{ source: operator, ...facts }], at });

export const reported = (known, report) => personSays(known, factsOfReport(report, now));
export const ended = (known, ending) => personSays(known, factsOfEnding(known, ending, now));

export const accepted = (known, recoveries = []) =>
  personSays(known, {
    shipment: { acceptance: acceptanceOf(riskOf(known, recoveries), known, now) },
  });

export const riskOf = (known, recoveries = [], at = now) => assessRisk(known, recoveries, at);

/** A booking of so many units, made now, that lands on the 10th. */
export function flown(known, units, { earlier = [], bookingId = "B", lands = on(10).iso } = {}) {
  const facts = { shipment: known, recoveries: earlier, now };
  const { lines } = coverFor(units, riskOf(known, earlier).exposures, facts);
  return { bookingId, approvedAt: now, approvedEta: lands, confirmedEta: null, lines };
}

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
