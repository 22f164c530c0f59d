import { groupBy } from "../../src/domain/lists.ts";
import { secondMs } from "../../src/domain/time.ts";
import type { Facts, Report } from "./audit.ts";
import { declaredBy, maxClockSkewSeconds, settlesWithinSeconds, timeoutMs } from "./plan.ts";
import type { Span } from "./saboteur.ts";

export interface Timing {
  name: string;
  /** Null where the promise is "as soon as". */
  promisedMs: number | null;
  measuredMs: number[];
}

/** The waits that the HTTP connector's contract speaks of, less any time with nothing running. */
export function timingsOf({ approvals, reports, calls }: Facts, outages: Span[]): Timing[] {
  const lookups = calls.filter(({ kind }) => kind === "look_up");
  const lookupsUnder = groupBy(lookups, ({ wireReference }) => wireReference);
  const connectorOf = new Map(approvals.map(({ bookingId, connector }) => [bookingId, connector]));
  const askable = [...connectorOf]
    .filter(([, connector]) => declaredBy(connector).lookup)
    .flatMap(([bookingId]) => reports.get(bookingId) ?? []);

  /** Until the carrier is asked or, if that comes first, a late reply makes asking needless. */
  function waitForLookup({ wireReference, history }: Report, fromMs: number): Span[] {
    const askedMs = lookupsUnder.get(wireReference)?.find(({ atMs }) => atMs >= fromMs)?.atMs;
    const movedMs = history.find(({ atMs }) => atMs > fromMs)?.atMs ?? Number.POSITIVE_INFINITY;
    return askedMs !== undefined && askedMs <= movedMs ? [{ fromMs, untilMs: askedMs }] : [];
  }

  const firstLookups = askable.flatMap((report) => {
    const doubt = report.history.find(({ status }) => /^(unknown|acknowledged)$/.test(status));
    return doubt ? waitForLookup(report, doubt.atMs) : [];
  });

  const provingLookups = askable.flatMap((report) => {
    if (report.sendDeadlineMs === null) return [];
    const proofMs = report.sendDeadlineMs + (settlesWithinSeconds + maxClockSkewSeconds) * secondMs;
    const then = report.history.findLast(({ atMs }) => atMs <= proofMs);
    return then?.status === "unknown" ? waitForLookup(report, proofMs) : [];
  });

  const takeovers = [...reports.values()].flatMap(({ history, sentAtMs }) => {
    const takeover = history.find(({ event }) => event === "booking.presumed_lost");
    return takeover && sentAtMs !== null ? [{ fromMs: sentAtMs, untilMs: takeover.atMs }] : [];
  });

  const timing = (name: string, promisedMs: number | null, waits: Span[]): Timing => ({
    name,
    promisedMs,
    measuredMs: waits.map((wait) => runningMsIn(wait, outages)).sort((a, b) => a - b),
  });
  return [
    timing("Unknown or acknowledged, to the first look-up", 2 * secondMs, firstLookups),
    timing("An empty answer would be proof, to a look-up", null, provingLookups),
    timing("Left in sending, to unknown", timeoutMs + 10 * secondMs, takeovers),
  ];
}

function runningMsIn({ fromMs, untilMs }: Span, outages: Span[]): number {
  const overlaps = outages.map((outage) =>
    Math.max(0, Math.min(untilMs, outage.untilMs) - Math.max(fromMs, outage.fromMs)),
  );
  return overlaps.reduce((left, overlap) => left - overlap, untilMs - fromMs);
}
