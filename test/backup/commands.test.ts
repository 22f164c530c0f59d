import { once } from "node:events";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { unzipBundle } from "../../src/evidence/bundle/zip.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { download } from "../evidence/support.ts";
import { runCli, spawnCli, storeEnvironment } from "../support/cli.ts";
import { caller, password } from "../support/http.ts";
import { emptyDataDir, freshEmbeddedSettings } from "../support/store.ts";
import { ok } from "../support/world.ts";
import { newStoreSettings } from "./support.ts";

async function kept(making) {
  const settings = await making;
  onTestFinished(settings.remove);
  return settings;
}

async function serve(settings) {
  const child = spawnCli(["serve", "--port", "0"], storeEnvironment(settings));
  const closed = once(child, "close");
  const stop = () => (child.kill() ? closed : undefined);
  onTestFinished(stop);
  child.stderr.resume();
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async (pattern) => {
    for (;;) {
      const found = pattern.exec((await lines.next()).value.toString());
      if (found) return found[1];
    }
  };
  return { stop, next, url: await next(/(http:\S+)/) };
}

const refusal = (words) => ({
  code: 1,
  stdout: "",
  stderr: expect.stringMatching(new RegExp(`${words}.*\n$`)),
});

test("a workspace goes from the embedded store to this run's engine, and back", {
  timeout: 900_000,
}, async () => {
  const { dataDir: folder } = await kept(emptyDataDir());
  const first = await kept(freshEmbeddedSettings());
  let server = await serve(first);

  const email = "admin@example.com";
  const browser = caller(server.url);
  await ok(browser.post("join", { token: await server.next(/#(\S+)/), email, password }));
  const { secret } = await ok(browser.post("tokens", { name: "Backups" }));
  const api = () => caller(server.url, { authorization: `Bearer ${secret}` });
  const scx = (settings, ...args) =>
    runCli(args, { ...storeEnvironment(settings), SCX_URL: server.url, SCX_TOKEN: secret });

  const caseIds = [];
  async function openCase() {
    const lines = [{ units: 1, promisedBy: "2099-01-01" }];
    const shipment = { reference: `S-${caseIds.length}`, eta: "2099-02-01", lines };
    caseIds.push((await ok(api().post("shipments", shipment))).openCaseId);
  }
  await openCase();
  const retired = (await ok(api().get("journal"))).fingerprint;
  const signer = (await scx(first, "key", "rotate")).stdout.trim();
  const checkpoint = await ok(api().get("journal/checkpoint"));
  await scx(first, "bundle", caseIds[0], "--out", join(folder, "old.zip"));

  let from = first;
  for (const to of [await kept(newStoreSettings()), await kept(emptyDataDir())]) {
    const saved = await scx(from, "backup", "--out", folder);
    expect(saved).toMatchObject({ code: 0, stderr: expect.stringContaining("signing key") });
    const path = saved.stdout.trim();
    expect((await stat(path)).mode & 0o777).toBe(0o600);
    const keyFile = join(from.dataDir, "evidence", "signing-key.pem");
    const [, privateKey] = (await readFile(keyFile, "utf8")).split("\n");
    expect(gunzipSync(await readFile(path)).includes(privateKey)).toBe(false);

    if (from === first) {
      const inPlace = { ...to, dataDir: from.dataDir };
      expect(await scx(inPlace, "restore", path)).toEqual(refusal("A running server"));
    }
    await server.stop();
    if (from === first) expect(await scx(from, "restore", path)).toEqual(refusal("not empty"));

    const restored = await scx(to, "restore", path, "--key", keyFile);
    expect(restored).toMatchObject({ code: 0, stdout: expect.stringContaining("is paused") });
    expect(restored.stdout).toContain(`the same key as before: ${signer}`);
    expect((await stat(join(to.dataDir, "evidence", "signing-key.pem"))).mode & 0o777).toBe(0o600);

    if (to.databaseUrl) {
      const forgetful = { dataDir: to.dataDir };
      expect(await scx(forgetful, "user", "readmit", email)).toEqual(refusal("set DATABASE_URL"));
    }
    if (from === first) expect((await scx(to, "user", "readmit", email)).code).toBe(0);

    server = await serve(to);
    expect((await ok(api().get("me"))).user.isHeld).toBe(from !== first);
    await openCase();
    from = to;
  }

  const numbers = caseIds.map((id) => Number(id.split("-").at(-1)));
  // Each restore passes over the numbers that may have been given out since the backup.
  expect(Math.min(numbers[1] - numbers[0], numbers[2] - numbers[1])).toBeGreaterThanOrEqual(1000);
  expect(await ok(api().post("journal/verification", { checkpoint }))).toMatchObject({
    verdict: "satisfied",
  });
  expect(await ok(api().get("journal"))).toMatchObject({
    fingerprint: signer,
    sendingPaused: true,
    gaps: [{ cause: "restored" }, { cause: "restored" }],
  });
  expect((await scx(from, "key", "show", "--retired")).stdout).toBe(`${retired}\n`);

  const old = await unzipBundle(await readFile(join(folder, "old.zip")));
  const fresh = await download({ url: server.url, operator: api() }, caseIds[0]);
  for (const bundle of [old, fresh])
    expect(verifyBundle(bundle, [signer]).verdict).toBe("satisfied");

  expect((await caller(server.url, browser.headers).get("me")).status).toBe(401);
  await ok(caller(server.url).post("sign-in", { email, password }));
  await server.stop();
});

test("an answer that breaks off, or is not a backup, replaces nothing", async () => {
  const { dataDir: folder } = await kept(emptyDataDir());
  const path = join(folder, "nightly.gz");
  await writeFile(path, "last night's");

  const answers = [
    (response) => response.write(gzipSync("{}").subarray(0, 12), () => response.destroy()),
    (response) => response.end(gzipSync("{}").subarray(0, 12)),
  ];
  const server = createServer((_, response) => {
    answers.shift()(response.setHeader("content-type", "application/gzip"));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const env = { SCX_URL: `http://127.0.0.1:${server.address().port}`, SCX_TOKEN: "token" };
  expect(await runCli(["backup", "--out", path], env)).toEqual(refusal("broke off"));
  expect(await runCli(["backup", "--out", path], env)).toEqual(refusal("damaged or cut short"));
  expect(await readFile(path, "utf8")).toBe("last night's");

  const restoring = await runCli(["restore", path], { SCX_DATA_DIR: folder });
  expect(restoring).toEqual(refusal("not a backup"));
  expect(await readdir(folder)).toEqual(["nightly.gz"]);
});
