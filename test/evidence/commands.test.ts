import { once } from "node:events";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { createToken } from "../../src/access/tokens.ts";
import { addUser } from "../../src/access/users.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { openStore } from "../../src/store/open.ts";
import { runCli, spawnCli } from "../support/cli.ts";
import { caller } from "../support/http.ts";
import { emptyDataDir, freshEmbeddedSettings } from "../support/store.ts";
import { ok } from "../support/world.ts";

async function adminToken(settings) {
  const store = await openStore(settings);
  const access = { db: store.db, clock: databaseClock };
  const user = await addUser(access, "system", { email: "admin@example.com", role: "admin" });
  const { secret } = await createToken(access, "system", { userId: user.id, name: "Test" });
  await store.close();
  return secret;
}

async function serve(dataDir, token) {
  const child = spawnCli(["serve", "--port", "0"], { SCX_DATA_DIR: dataDir });
  const closed = once(child, "close");
  const stop = () => (child.kill() ? closed : undefined);
  onTestFinished(stop);
  child.stderr.resume();
  const [line] = await once(createInterface(child.stdout), "line");
  const url = /http:\S+/.exec(line)[0];
  const env = { SCX_DATA_DIR: dataDir, SCX_URL: url, SCX_TOKEN: token };
  const api = caller(url, { authorization: `Bearer ${token}` });
  return { stop, api, scx: (...args) => runCli(args, env) };
}

test("a real server's evidence, through a rotation and then a store put back from a copy", {
  timeout: 900_000,
}, async () => {
  const settings = await freshEmbeddedSettings();
  onTestFinished(settings.remove);
  const at = (name) => join(settings.dataDir, name);
  const token = await adminToken(settings);
  await cp(at("store"), at("copy"), { recursive: true });

  const { api, scx, stop } = await serve(settings.dataDir, token);
  const lines = [{ units: 1, promisedBy: "2099-01-01" }];
  const { openCaseId } = await ok(
    api.post("shipments", { reference: "S", eta: "2099-02-01", lines }),
  );
  const waiting = async () => (await ok(api.get("journal"))).waiting;
  await expect.poll(waiting).toBe(0);

  await writeFile(at("kept.json"), (await scx("journal", "checkpoint")).stdout);
  await writeFile(at("old.pem"), (await scx("key", "show", "--pem")).stdout);
  const fingerprint = (await scx("key", "rotate")).stdout.trim();
  await scx("bundle", openCaseId, "--out", at("case.zip"));

  const pinned = await scx("verify", at("case.zip"), "--key", at("old.pem"), "--key", fingerprint);
  expect(pinned).toMatchObject({ code: 0, stdout: expect.stringMatching(/\nsatisfied\n$/) });
  expect(pinned.stdout).not.toContain("not checked");
  const stale = await scx("verify", at("case.zip"), "--key", at("old.pem"));
  expect(stale).toMatchObject({ code: 1, stdout: expect.stringContaining("wrong_signer") });
  expect(stale.stdout).not.toContain("satisfied");
  expect((await scx("journal", "verify", "--checkpoint", at("kept.json"))).code).toBe(0);
  await stop();

  await rm(at("store"), { recursive: true });
  await cp(at("copy"), at("store"), { recursive: true });
  const direct = await scx("journal", "verify", "--direct");
  expect(direct).toMatchObject({ code: 1, stdout: expect.stringContaining("journal_truncated") });

  const restarted = await serve(settings.dataDir, token);
  expect(await ok(restarted.api.get("journal"))).toMatchObject({
    sendingPaused: true,
    gaps: [{ cause: "behind" }],
  });
  await restarted.stop();
});

test("what cannot be checked is refused in one sentence", async () => {
  const { dataDir, remove } = await emptyDataDir();
  onTestFinished(remove);
  const path = join(dataDir, "cut.zip");
  await writeFile(path, (await readFile("examples/shipments.xlsx")).subarray(0, 500));

  const oneLine = (words) => ({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^.*${words}.*\n$`)),
  });
  expect(await runCli(["verify", path])).toEqual(oneLine("damaged or cut short"));
  const direct = await runCli(["journal", "verify", "--direct"], { SCX_DATA_DIR: dataDir });
  expect(direct).toEqual(oneLine("There is no store"));
});
