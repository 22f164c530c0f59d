import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { createToken } from "../../src/access/tokens.ts";
import { addUser } from "../../src/access/users.ts";
import { replaceLostKey } from "../../src/desk/evidence/lost-key.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { openStore } from "../../src/store/open.ts";
import { runCli } from "../support/cli.ts";
import { caller } from "../support/http.ts";
import { emptyDataDir, freshEmbeddedSettings } from "../support/store.ts";
import { ok } from "../support/world.ts";
import { installation, serve } from "./support.ts";

async function installationWithToken() {
  const settings = await installation({}, freshEmbeddedSettings);
  const store = await openStore(settings);
  const access = { db: store.db, clock: databaseClock };
  const user = await addUser(access, "system", { email: "admin@example.com", role: "admin" });
  const { secret } = await createToken(access, "system", { userId: user.id, name: "Test" });
  await store.close();
  return { ...settings, headers: { authorization: `Bearer ${secret}` } };
}

const canLimitFiles = spawnSync("prlimit", ["--version"]).status === 0;

test.runIf(canLimitFiles)(
  "a disk that takes no more is said to be full, and loses nothing",
  async () => {
    const { env, headers } = await installationWithToken();
    const server = await serve(env);
    const api = caller(server.url, headers);
    const limitFiles = (bytes) =>
      execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
    const lines = [{ units: 1, promisedBy: "2099-01-01" }];
    const add = (reference) =>
      api.post("shipments", { reference, lines }, { "idempotency-key": reference });
    await ok(add("before"));

    // The write-ahead log is already longer than this, so the engine itself gives up.
    limitFiles(1000);
    expect((await add("during")).body).toMatchObject({ status: 507, code: "disk_full" });
    expect((await api.get("/api/health")).body).toMatchObject({ status: 503, code: "disk_full" });
    expect((await api.get("/api/live")).status).toBe(200);

    limitFiles("unlimited");
    await expect
      .poll(async () => (await add("during")).status, { interval: 200 })
      .toBeLessThan(300);
    const { items } = await ok(api.get("shipments"));
    expect(items.map(({ reference }) => reference).sort()).toEqual(["before", "during"]);
    expect((await ok(api.post("journal/verification", {}))).verdict).toBe("satisfied");
    await expect
      .poll(async () => (await api.get("/api/health")).status, { interval: 500 })
      .toBe(200);
  },
);

test("a lost key stops the start, until it is replaced for a stated reason", async () => {
  const { env, dataDir, headers } = await installationWithToken();
  await (await serve(env)).end("SIGTERM");
  const reason = "The disk was wiped.";
  await expect(replaceLostKey({}, { dataDir }, reason)).rejects.toThrow("The key is not lost");

  await rm(join(dataDir, "evidence"), { recursive: true });
  await expect(serve(env)).rejects.toThrow(/is not at .*signing-key.pem.*scx key replace/s);

  const fingerprint = (await runCli(["key", "replace", "--reason", reason], env)).stdout.trim();
  const api = caller((await serve(env)).url, headers);
  const journal = await ok(api.get("journal"));
  expect([journal.fingerprint, journal.keys.length]).toEqual([fingerprint, 2]);
  const { items } = await ok(api.get("journal/entries"));
  const { position } = items.find(({ type }) => type === "key.replaced");
  const { entry } = await ok(api.get(`journal/entries/${position}`));
  expect(entry.data).toMatchObject({ fingerprint, replaces: journal.keys[0].fingerprint, reason });
});

test("SIGTERM to `npm start` reaches the server, and npm waits for it", async () => {
  // The real script, with stand-ins for the build and the server.
  const { dataDir: cwd, remove } = await emptyDataDir();
  onTestFinished(remove);
  await Promise.all(["scripts", "dist"].map((folder) => mkdir(join(cwd, folder))));
  const files = {
    "package.json": JSON.stringify({ scripts: { start: manifest.scripts.start } }),
    "scripts/ready.js": "",
    "scripts/local-env.js": "",
    "dist/cli.js": `
      const running = setTimeout(() => {}, 60_000);
      process.on("SIGTERM", () => require("fs").writeFile("stopped", "gently", () => running.close()));
      console.log("running");`,
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(cwd, name), text);

  const npm = spawn("npm", ["start", "--silent"], { cwd });
  await once(npm.stdout, "data");
  npm.kill("SIGTERM");
  await once(npm, "exit");
  expect(await readFile(join(cwd, "stopped"), "utf8")).toBe("gently");
});
