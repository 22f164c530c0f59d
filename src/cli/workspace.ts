import type { Logger } from "pino";
import { restateSums } from "../desk/finance/restate-sums.ts";
import type { Services } from "../desk/services.ts";
import { ensurePolicy } from "../desk/workspace/policy.ts";
import { upgradeWorkspace } from "../desk/workspace/upgrade.ts";
import { type Notary, throwawayNotary } from "../evidence/log/notary.ts";
import type { Config, Host } from "../settings/host.ts";
import { LiveSettings } from "../settings/live.ts";
import type { Clock } from "../store/clock.ts";
import type { Store } from "../store/open.ts";

/** A workspace is the services on an open store. No background work runs until it is served. */
export interface Workspace {
  services: Services;
  store: Store;
  settings?: LiveSettings;
  log: Logger;
}

export interface WorkspaceParts extends Config {
  store: Store;
  clock: Clock;
  /** With no notary, the key and the checkpoints last only as long as the process. */
  notary?: Notary;
  /** With it, admins can save settings. Without it, the parts given here are all that there is. */
  host?: Host;
  log: Logger;
}

export async function openWorkspace({ store, host, ...parts }: WorkspaceParts): Promise<Workspace> {
  const services: Services = {
    ...parts,
    db: store.db,
    storeKind: store.kind,
    notary: parts.notary ?? throwawayNotary(),
  };
  const settings = host && new LiveSettings(services, host);
  await settings?.catchUp(store.db);
  await settings?.followKey();
  await ensurePolicy(services);
  await upgradeWorkspace(services);
  await restateSums(services);
  return { services, store, settings, log: parts.log };
}
