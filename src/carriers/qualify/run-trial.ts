import { randomBytes } from "node:crypto";
import type { ConnectorCapabilities } from "../../domain/booking/capabilities.ts";
import type { Carrier } from "../../domain/booking/connector.ts";
import { resendWindowMs } from "../../domain/booking/dispatch.ts";
import type { BookAction } from "../../domain/decision/action.ts";
import { type Instant, msBetween, plusMs, secondMs, soonest } from "../../domain/time.ts";
import { isAccepted, liveIn, type Probe, type Timed, type Trial } from "./trial.ts";

export interface Bench {
  carrier: Carrier;
  declares: ConnectorCapabilities;
  action: BookAction;
  now(): Instant;
  sleep(ms: number): Promise<void>;
  /** No wait goes on past this long from the start, and a check that needs more is skipped. */
  patienceMs: number;
  say(progress: string): void;
}

const pollMs = { min: 250, max: 5 * secondMs };
/** A connector that declares no settling time still gets this long to list a booking. */
const listingGraceSeconds = 60;

/** A trial's reference is as long as a wire reference, but easy to tell from one. */
export function trialReference(): string {
  return `SCXTEST${randomBytes(14).toString("hex").toUpperCase()}`;
}

/** Makes the calls and notes what came back. It judges nothing. */
export async function runTrial(bench: Bench): Promise<Trial> {
  const { carrier, declares, now } = bench;
  const limit = plusMs(now(), bench.patienceMs);
  const skewMs = declares.maxClockSkewSeconds * secondMs;
  const windowMs = resendWindowMs(declares);
  const settlingMs = (declares.settlesWithinSeconds ?? listingGraceSeconds) * secondMs;
  const deduplicates = declares.deduplicatesForSeconds > 0;

  // First, while the quote is unused, so that lateness is the only reason to turn it down.
  const overdue = newProbe(plusMs(now(), -skewMs - secondMs));
  bench.say(`Sending ${overdue.reference}, whose deadline has passed.`);
  await send(bench, overdue);

  // The deadline leaves room for every repeat, so that none can be refused as late.
  const timely = newProbe(plusMs(now(), windowMs + skewMs + 4 * declares.timeoutMs));
  const windowEnd = plusMs(now(), windowMs);
  bench.say(`Sending ${timely.reference}${deduplicates ? " twice at once, then again" : ""}.`);
  await Promise.all([send(bench, timely), deduplicates && send(bench, timely)]);
  if (deduplicates) await send(bench, timely);
  if (timely.attempts.every(({ heard }) => heard.kind === "not_sent")) {
    return { overdue, timely, stranger: null };
  }

  async function repeatAtWindowEnd() {
    if (windowMs === 0 || !timely.attempts.some(isAccepted)) return;
    if (await waitUntil(bench, windowEnd, limit, "to repeat it")) await send(bench, timely);
  }

  if (!declares.lookup) {
    await repeatAtWindowEnd();
    return { overdue, timely, stranger: null };
  }

  const listedBy = plusMs(now(), settlingMs);
  // The repeat has its moment, so a slow listing is watched up to it, and again after it.
  if (windowMs > 0) await watchListing(bench, timely, [listedBy, limit, windowEnd]);
  await repeatAtWindowEnd();
  await watchListing(bench, timely, [listedBy, limit]);

  // A booking that no reply owned up to shows only once the carrier has had its time to list it.
  if (declares.settlesWithinSeconds !== null) {
    const lastHeardAt = timely.attempts.at(-1)?.endedAt ?? now();
    await waitUntil(bench, plusMs(lastHeardAt, settlingMs), limit, "for the settling time");
  }
  await look(bench, overdue);
  await look(bench, timely);
  const stranger = await timed(bench, () => carrier.findBookings(trialReference()));
  return { overdue, timely, stranger };
}

/** Asks until the request is listed, or the first of the `ends` has come. */
async function watchListing(bench: Bench, probe: Probe, ends: Instant[]) {
  const until = soonest(ends) ?? bench.now();
  for (let waitMs = pollMs.min; ; waitMs = Math.min(2 * waitMs, pollMs.max)) {
    const seen = await look(bench, probe);
    const isExpected = probe.attempts.some(isAccepted);
    if (!isExpected || liveIn(seen).length > 0 || seen.startedAt >= until) return;
    await bench.sleep(Math.max(0, Math.min(waitMs, msBetween(bench.now(), until))));
  }
}

/** Waits until that time, or returns false at once if it lies beyond the trial's limit. */
async function waitUntil(bench: Bench, moment: Instant, limit: Instant, purpose: string) {
  if (moment > limit) return false;
  const waitMs = msBetween(bench.now(), moment);
  if (waitMs >= secondMs) bench.say(`Waiting ${Math.round(waitMs / secondMs)} s ${purpose}.`);
  // A timer may fire a millisecond early.
  while (bench.now() < moment) await bench.sleep(msBetween(bench.now(), moment));
  return true;
}

function newProbe(notAfter: Instant): Probe {
  return { reference: trialReference(), notAfter, attempts: [], looks: [] };
}

async function send(bench: Bench, { reference, notAfter, attempts }: Probe) {
  const request = { reference, notAfter, action: bench.action };
  attempts.push(await timed(bench, () => bench.carrier.book(request)));
}

async function look(bench: Bench, { reference, looks }: Probe) {
  const seen = await timed(bench, () => bench.carrier.findBookings(reference));
  looks.push(seen);
  return seen;
}

async function timed<Heard>({ now }: Bench, call: () => Promise<Heard>): Promise<Timed<Heard>> {
  const startedAt = now();
  const heard = await call();
  return { startedAt, endedAt: now(), heard };
}
