import { sql } from "kysely";
import { afterAll, expect, onTestFinished } from "vitest";
import { referenceScript } from "../../scripts/agent-double/reference.ts";
import { startDouble } from "../../scripts/agent-double/service.ts";
import { signingSecret } from "../notify/receivers.ts";
import { startTestCarrier } from "../support/carrier.ts";
import { emptyDataDir, openTestStore } from "../support/store.ts";
import { ok } from "../support/world.ts";
import { logLines, openServer, serveDesk } from "./support.ts";

export const patiently = { timeout: 30_000 };

/** A served desk for a whole file, with a double where Anthropic would be. */
export async function shareDesk() {
  const [store, { dataDir, remove }] = [await openTestStore(), await emptyDataDir()];
  const anthropic = await startDouble(referenceScript);
  const env = { ANTHROPIC_BASE_URL: anthropic.url };
  const desk = await serveDesk(await openServer(store, dataDir, { env }));
  const { admin, save, change } = desk;
  const close = () => desk.stop().finally(store.close).finally(anthropic.close).finally(remove);
  afterAll(() => expectNoSecretShown().finally(close));

  /** The tests' secrets start with "hush", but for the two that have a form of their own. */
  async function expectNoSecretShown() {
    const { rows } = await sql`select
      (select json_agg(t) from settings t) as settings,
      (select json_agg(t) from sealed_secrets t) as secrets,
      (select json_agg(t) from settings_health t) as health,
      (select json_agg(t) from journal t) as journal`.execute(store.db);
    const everything = JSON.stringify([rows, await ok(admin.get("settings")), logLines]);
    for (const secret of ["hush-", "hush ", anthropic.apiKey, signingSecret.slice(6, 20)]) {
      expect(everything).not.toContain(secret);
    }
  }

  const another = (options = {}, folder = dataDir) =>
    openServer(store, folder, { env, ...options });
  const statusOf = async (path) => (await ok(admin.get(path))).status;
  const refusalOf = async (...given) => (await desk.trySaving(await change(...given))).body;

  /** A connector to a carrier of its own, until the test ends. */
  async function connect(name: string, answers = {}) {
    const tms = await carrier();
    const given = { url: tms.url, token: "hush-token-1", ...answers };
    await save("connectors", name, "http", given);
    onTestFinished(() => save("connectors", name));
    return { ...tms, given };
  }

  async function whileSendingIsPaused(work) {
    await ok(admin.put("workspace/sending", { paused: true }));
    await work().finally(() => ok(admin.put("workspace/sending", { paused: false })));
  }

  return {
    ...{ desk, store, dataDir, anthropic, env, another, connect },
    ...{ statusOf, refusalOf, whileSendingIsPaused, expectNoSecretShown },
  };
}

export async function carrier() {
  const started = await startTestCarrier(() => new Date().toISOString());
  onTestFinished(started.close);
  return started;
}
