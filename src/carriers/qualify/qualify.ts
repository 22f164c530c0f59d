import { plusMs, secondMs } from "../../domain/time.ts";
import { type Finding, findingsOf } from "./findings.ts";
import { type Bench, runTrial, trialReference } from "./run-trial.ts";
import { bookingsMadeBy, type Probe } from "./trial.ts";

export interface Qualification {
  findings: Finding[];
  /** The carrier's references of the trial's bookings that it confirmed as cancelled. */
  cancelled: string[];
  /** Our references under which the endpoint may still hold something. */
  leftBehind: string[];
}

/** Tries what a connector declares, with real requests, and then cancels what they booked. */
export async function qualify(bench: Bench): Promise<Qualification> {
  const trial = await runTrial(bench);
  const cancelled: string[] = [];
  const leftBehind: string[] = [];

  for (const probe of [trial.overdue, trial.timely]) {
    // Only a reply says that a booking is ours. A faulty look-up may list anybody's.
    const ours = bookingsMadeBy({ ...probe, looks: [] });
    const undone = await cancelAll(bench, ours);
    cancelled.push(...undone);
    if (hasUnnamed(probe) || undone.length < bookingsMadeBy(probe).length) {
      leftBehind.push(probe.reference);
    }
  }
  return { findings: findingsOf(trial, bench.declares), cancelled, leftBehind };
}

function hasUnnamed({ attempts }: Probe): boolean {
  return attempts.some(({ heard }) => heard.kind === "acknowledged" || heard.kind === "unknown");
}

async function cancelAll(bench: Bench, bookingReferences: string[]): Promise<string[]> {
  const { timeoutMs, maxClockSkewSeconds } = bench.declares;
  const cancelled: string[] = [];
  for (const bookingReference of bookingReferences) {
    const notAfter = plusMs(bench.now(), timeoutMs + maxClockSkewSeconds * secondMs);
    const request = { reference: trialReference(), notAfter, bookingReference };
    if ((await bench.carrier.cancel(request)).kind === "done") cancelled.push(bookingReference);
  }
  return cancelled;
}
