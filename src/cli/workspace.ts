import type { Logger } from "pino";
import type { Desk } from "../desk/desk.ts";
import { restateSums } from "../desk/finance/restate-sums.ts";
import { ensurePolicy } from "../desk/workspace/policy.ts";
import { upgradeWorkspace } from "../desk/workspace/upgrade.ts";
import { type Notary, throwawayNotary } from "../evidence/log/notary.ts";
import type { Clock } from "../store/clock.ts";
import { type Jobs, openJobs } from "../store/jobs.ts";
import type { Store } from "../store/open.ts";
import type { Config } from "./config.ts";

/** A desk on an open store. Nothing runs in the background until it is served. */
export interface Workspace {
  desk: Desk;
  store: Store;
  jobs: Jobs;
  log: Logger;
}

export interface WorkspaceParts extends Config {
  store: Store;
  clock: Clock;
  /** Left out, the key and the checkpoints last only as long as the process. */
  notary?: Notary;
  log: Logger;
}

export async function openWorkspace({ store, ...parts }: WorkspaceParts): Promise<Workspace> {
  const { log } = parts;
  const onError = (err: unknown) =>
    log.error({ err }, "A step was interrupted. The next sweep takes it up.");
  const jobs = await openJobs(store, { onError });

  const desk: Desk = { ...parts, db: store.db, jobs, notary: parts.notary ?? throwawayNotary() };
  await ensurePolicy(desk);
  await upgradeWorkspace(desk);
  await restateSums(desk);
  return { desk, store, jobs, log };
}
