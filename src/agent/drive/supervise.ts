import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Services } from "../../desk/services.ts";
import { found } from "../../domain/refusal.ts";
import { minuteMs } from "../../domain/time.ts";
import {
  claimRuns,
  endRun,
  findRun,
  type Lease,
  releaseLease,
  renewLease,
  setTrouble,
} from "../../store/agent/runs.ts";
import type { Agent } from "../agent.ts";
import { troubleIn, withoutKey } from "../client.ts";
import { changeWaiter } from "./change-waiter.ts";
import { follow } from "./follow.ts";
import { type RunContext, RunOver } from "./run-context.ts";

/** On each `change`, takes up the runs that need a driver. A lease gives each run to one server. */
export function superviseRuns(services: Services, agent: Agent): () => Promise<void> {
  const lease = { driver: randomUUID(), leaseMs: agent.pace.leaseMs };
  const driving = new Map<string, { release: AbortController; done: Promise<void> }>();
  const stopping = new AbortController();
  const waiter = changeWaiter(agent, stopping.signal);
  const logError = (err: unknown) =>
    services.log.error({ err }, "The agent's driver was interrupted. It takes the run up again.");

  async function driveDueRuns(): Promise<void> {
    for (const id of await claimRuns(services.db, lease)) {
      if (driving.has(id)) continue;
      const release = new AbortController();
      const done = driveUnderLease(services, agent, id, lease, release).catch(logError);
      driving.set(id, { release, done: done.finally(() => driving.delete(id)) });
    }
  }

  const supervising = (async () => {
    while (!stopping.signal.aborted) {
      await driveDueRuns().catch(logError);
      await waiter.wait();
    }
  })();

  return async function stopDriving() {
    stopping.abort();
    await supervising;
    const held = [...driving.values()];
    for (const { release } of held) release.abort();
    await Promise.all(held.map(({ done }) => done));
  };
}

async function driveUnderLease(
  services: Services,
  agent: Agent,
  id: string,
  lease: Lease,
  release: AbortController,
) {
  const { signal } = release;
  async function keepLease(): Promise<void> {
    if (!(await renewLease(services.db, id, lease))) release.abort();
    signal.throwIfAborted();
  }
  // A renewal that fails needs no handling here: the one before the next write fails too.
  const renewing = setInterval(() => keepLease().catch(() => {}), lease.leaseMs / 3);
  try {
    const { run } = found(await findRun(services.db, id), "run", id);
    await driveUntilRest({ services, agent, run, signal, keepLease });
  } finally {
    clearInterval(renewing);
    await releaseLease(services.db, id, lease);
  }
}

/** After any error, the driver pauses, connects again and reads what happened. */
async function driveUntilRest(context: RunContext): Promise<void> {
  const { services, agent, run, signal } = context;
  let failures = 0;

  while (!signal.aborted) {
    let hasProgressed = false;
    try {
      const ending = await follow(context, () => {
        hasProgressed = true;
      });
      if (ending === "at_rest") return;
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof RunOver) return endRun(services.db, run.id, error.message);
      await setTrouble(services.db, run.id, `${explain(error, context)} This server keeps trying.`);
    }
    failures = hasProgressed ? 0 : failures + 1;
    const pauseMs = Math.min(agent.pace.retryAfterMs * 2 ** failures, minuteMs);
    await sleep(pauseMs, undefined, { signal }).catch(() => {});
  }
}

/** The SDK's errors carry their request and reply, so only their reason is logged, without the key. */
function explain(error: unknown, { services, agent, run }: RunContext): string {
  const trouble = troubleIn(error, agent.client);
  if (trouble) {
    services.log.warn({ runId: run.id, status: trouble.status }, trouble.message);
    return trouble.message;
  }
  const stack = withoutKey(error instanceof Error ? `${error.stack}` : String(error), agent.client);
  services.log.error({ runId: run.id, stack }, "A run was interrupted.");
  return "The run was interrupted, and the server's log says why.";
}
