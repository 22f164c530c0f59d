import type { Vitals } from "../../desk/health/vitals.ts";
import { formatInstant, msBetween, secondMs } from "../../domain/time.ts";
import { type Finding, findingsOn, formatDuration } from "./finding.ts";

const toleranceMs = 2 * secondMs;

export interface Reading {
  vitals: Vitals;
  /** How far the store's clock is ahead of this machine's. */
  aheadMs: number;
}

export async function takeReading(read: () => Promise<Vitals>): Promise<Reading> {
  const fromMs = Date.now();
  const vitals = await read();
  return { vitals, aheadMs: offsetMs(Date.parse(vitals.now), fromMs, Date.now()) };
}

/** Gives the least that another clock can be out by, if it was read within this span. */
export function offsetMs(theirsMs: number, fromMs: number, untilMs: number): number {
  return theirsMs - Math.min(Math.max(theirsMs, fromMs), untilMs);
}

export function offsetWording(aheadMs: number): string {
  return `${formatDuration(Math.abs(aheadMs) / secondMs)} ${aheadMs > 0 ? "ahead of" : "behind"}`;
}

export function checkClock({ vitals: { now, lastEntryAt }, aheadMs }: Reading): Finding {
  const { ok, warning, problem } = findingsOn("clock");
  if (lastEntryAt && msBetween(now, lastEntryAt) > toleranceMs) {
    return problem(
      `The store's clock says ${formatInstant(now)}, which is ` +
        `${offsetWording(msBetween(lastEntryAt, now))} its own journal. Expired quotes could pass.`,
      "Set the time by NTP on the machine that holds the store.",
    );
  }
  if (Math.abs(aheadMs) > toleranceMs) {
    return warning(
      `The store's clock, which the rules go by, is ${offsetWording(aheadMs)} this machine's.`,
      "Set the time by NTP on both.",
    );
  }
  return ok(`It is ${formatInstant(now)} by the store's clock, which agrees with this machine's.`);
}
