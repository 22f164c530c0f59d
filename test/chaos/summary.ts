import { availableParallelism } from "node:os";
import { groupBy } from "../../src/domain/lists.ts";
import { secondMs } from "../../src/domain/time.ts";
import type { Drilled } from "./drills.ts";
import type { Outcome } from "./round.ts";
import type { Timing } from "./timings.ts";
import type { Line } from "./unreliable.ts";

const findingNames: Record<keyof Outcome["findings"], string> = {
  duplicates: "Duplicates in the carrier's ledger",
  resentUnsafely: "Sent twice with no deduplication",
  lostApprovals: "Lost approvals",
  unapproved: "Bookings with no approval",
  contradictions: "Reports that contradict the ledger",
  unsettled: "Unsettled, though the carrier can be asked",
  crashes: "Servers that ended by themselves",
};

export function isSound({ findings }: Outcome | Drilled): boolean {
  return Object.values(findings).every((found) => found.length === 0);
}

export function summaryOf(outcome: Outcome): string {
  const sections = {
    "What was done": workOf(outcome),
    "What was broken": blowsOf(outcome),
    "How the bookings ended": endingsOf(outcome),
    "What must be zero": findingsOf(outcome),
    "Waits, while a server and its store were running": outcome.timings.map(timingRow),
  };
  return Object.entries(sections)
    .flatMap(([title, rows]) => [title, ...rows.map(([a, b]) => `  ${a.padEnd(48)}${b}`)])
    .join("\n");
}

export function summaryOfDrills({ shipments, findings }: Drilled): string {
  const rows: Row[] = [
    ["Shipments", shipments],
    [findingNames.duplicates, listed(findings.duplicates)],
    ["Left with no booking", listed(findings.unbooked)],
    ["Gaps closed while the look-up was down", listed(findings.unchecked)],
  ];
  return rows.map(([name, value]) => `  ${name.padEnd(48)}${value}`).join("\n");
}

function listed(found: string[]): Row[1] {
  return found.length === 0 ? 0 : `${found.length}: ${found.slice(0, 10).join(", ")}`;
}

type Row = [name: string, value: string | number];

const seconds = (ms: number) => `${(ms / secondMs).toFixed(1)} s`;

function workOf({ facts, orderLines, decisionsRepeated, meanLoad, tookMs }: Outcome): Row[] {
  const met = (...lines: Line[]) => orderLines.filter((line) => lines.includes(line)).length;
  return [
    ["Bookings approved", new Set(facts.approvals.map(({ bookingId }) => bookingId)).size],
    ["Decisions repeated for want of an answer", decisionsRepeated],
    ["Orders that reached the carrier", orderLines.length],
    ["  whose reply was lost", met("reply_dropped", "reply_never_comes")],
    ["  that were lost before its ledger", met("request_lost")],
    ["Time taken", seconds(tookMs)],
    ["Mean load", `${meanLoad.toFixed(1)} on ${availableParallelism()} cores`],
  ];
}

function blowsOf({ blows }: Outcome): Row[] {
  const byKind = groupBy(blows, ({ kind }) => kind.replace(/_(in_call|anywhere)$/, ""));
  return [...byKind]
    .map(([kind, alike]): Row => {
      const midCall = alike.filter(({ openOrders }) => openOrders > 0).length;
      const orders = alike.reduce((sum, { openOrders }) => sum + openOrders, 0);
      return [kind.replace("_", " "), `${alike.length}, ${midCall} mid-call (${orders} orders)`];
    })
    .sort();
}

function endingsOf({ facts: { approvals, reports } }: Outcome): Row[] {
  const once = new Map(approvals.map((approval) => [approval.bookingId, approval]));
  const byConnector = groupBy([...once.values()], ({ connector }) => connector);
  return [...byConnector]
    .map(([connector, alike]): Row => {
      const byStatus = groupBy(alike, ({ bookingId }) => reports.get(bookingId)?.status ?? "gone");
      const counts = [...byStatus.keys()]
        .sort()
        .map((key) => `${byStatus.get(key)?.length} ${key}`);
      return [connector, counts.join(", ")];
    })
    .sort();
}

function findingsOf({ findings }: Outcome): Row[] {
  return Object.entries(findings).map(([key, found]) => [
    findingNames[key as keyof typeof findings],
    listed(found),
  ]);
}

function timingRow({ name, promisedMs, measuredMs }: Timing): Row {
  const median = measuredMs[Math.floor(measuredMs.length / 2)];
  if (median === undefined) return [name, "none"];
  const longest = Math.max(...measuredMs);
  const spread = `${measuredMs.length} times, median ${seconds(median)}, longest ${seconds(longest)}`;
  if (promisedMs === null) return [name, spread];
  const late = measuredMs.filter((ms) => ms > promisedMs).length;
  return [name, `${spread}, ${late} over ${seconds(promisedMs)}`];
}
