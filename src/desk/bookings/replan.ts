import { type Instant, secondMs } from "../../domain/time.ts";
import type { Clock } from "../../store/clock.ts";
import { makeUnsettledDue } from "../../store/desk/bookings.ts";
import { readContext } from "../context.ts";
import { sinceLossMs } from "../evidence/lost-history.ts";
import type { CaseServices } from "../services.ts";

/** A smaller step back only delays a little, and may be no more than a slow reading. */
const replanAfterMs = 30 * secondMs;
const lastStepMs = new WeakMap<Clock, number>();

/** After a start or a resume, when connectors or the pause may have changed what is due. */
export async function replanUnsettled(services: CaseServices): Promise<void> {
  const context = await readContext(services, services.db);
  sinceLossMs(services, context.historyLostAt);
  sinceLossMs(services, context.downtime?.from ?? null);
  lastStepMs.set(services.clock, services.clock.stopwatch.stepMs(context.now));
  await makeUnsettledDue(services.db, context.now);
}

/** Due times that were written before the clock went back would otherwise lie far ahead. */
export async function replanIfClockWentBack(services: CaseServices, now: Instant): Promise<void> {
  const { clock } = services;
  const stepMs = clock.stopwatch.stepMs(now);
  const wentBackMs = (lastStepMs.get(clock) ?? 0) - stepMs;
  lastStepMs.set(clock, stepMs);
  if (wentBackMs > replanAfterMs) await replanUnsettled(services);
}
