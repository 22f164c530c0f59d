import type { Logger } from "pino";
import { httpConnector } from "../carriers/http/connector.ts";
import { manualConnector } from "../carriers/manual/connector.ts";
import { bookedOn } from "../demo/catalog.ts";
import { ControlledClock } from "../demo/clock.ts";
import { sandboxDeclares, startSandboxCarrier } from "../demo/sandbox/carrier.ts";
import { seedDemo } from "../demo/seed.ts";
import type { Store } from "../store/open.ts";
import { openWorkspace } from "./workspace.ts";

/** Seeds an empty store with the catalog and the sandbox carrier, and reads no settings. */
export async function openDemoWorkspace(store: Store, log: Logger) {
  const clock = new ControlledClock(bookedOn);
  const carrier = await startSandboxCarrier(clock.read);
  const sandbox = httpConnector("sandbox", { url: carrier.url, ...sandboxDeclares });
  const connectors = [sandbox, manualConnector];

  const workspace = await openWorkspace({ store, clock, log, connectors, timeZone: "UTC" });
  const cast = await seedDemo(workspace.services, clock);
  return { ...workspace, clock, cast, ledger: carrier.ledger, closeCarrier: carrier.close };
}
