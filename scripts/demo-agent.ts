// The demo, with a scripted double where Anthropic would be. It reads no key and bills nothing.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { newSecret } from "../src/access/secrets.ts";
import { openAgent } from "../src/agent/open.ts";
import { provision } from "../src/agent/provision.ts";
import { openDemoWorkspace } from "../src/cli/demo-workspace.ts";
import { askedToStop, openLog, portOption } from "../src/cli/process.ts";
import { serveWorkspace } from "../src/cli/serving.ts";
import { openStore } from "../src/store/open.ts";
import { referenceScript } from "./agent-double/reference.ts";
import { startDouble } from "./agent-double/service.ts";

const { port } = new Command("npm run demo:agent --").addOption(portOption()).parse().opts();
const stopRequested = askedToStop();

console.error("Setting up a throwaway store…");
const dataDir = await mkdtemp(join(tmpdir(), "scx-demo-"));
const store = await openStore({ dataDir });
const double = await startDouble(referenceScript, { stepMs: 400 });
try {
  const agent = openAgent({
    apiKey: double.apiKey,
    baseUrl: double.url,
    dataDir,
    budget: { minor: 500, currency: "USD" },
    isScripted: true,
    pace: { quietMs: 1000, lookEveryMs: 500 },
  });
  await provision(agent.client, dataDir);

  const token = newSecret();
  const demo = await openDemoWorkspace(store, await openLog("error"));
  const serving = await serveWorkspace(demo, {
    host: "127.0.0.1",
    port,
    agent,
    demo: { ...demo, token },
  });
  demo.clock.run();
  console.log("The agent in this demo is a script, and no model. Open a case and hand it over:\n");
  console.log(`  ${serving.url}/demo#${token}\n`);

  await stopRequested;
  await serving.stop();
  await demo.closeCarrier();
} finally {
  await double.close();
  await store.close();
  await rm(dataDir, { recursive: true, force: true });
}
