import { randomUUID } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { sql } from "kysely";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { catchUpWithAccessFile, readmit } from "../../src/access/after-restore.ts";
import { invite } from "../../src/access/invitations.ts";
import { serveWorkspace } from "../../src/cli/serving.ts";
import { noticeCopiedFolder } from "../../src/desk/evidence/lost-history.ts";
import { ensureSigningKey, signingKeyPath } from "../../src/evidence/log/key-file.ts";
import { allPasswordHashes } from "../../src/store/access/credentials.ts";
import { markMoved } from "../../src/store/embedded/open.ts";
import { openStore } from "../../src/store/open.ts";
import { caller, password } from "../support/http.ts";
import { emptyDataDir } from "../support/store.ts";
import { ok, openWorld } from "../support/world.ts";
import { backupOf, openTarget, rewritten } from "./support.ts";

const world = await openWorld();
const { services, clock } = world;
const { dataDir, remove } = await emptyDataDir();
const { url, stop } = await serveWorkspace(world.workspace, {
  host: "127.0.0.1",
  port: 0,
  dataDir,
});
afterAll(() => stop().then(world.close).then(remove));
const admin = caller(url, world.admin.headers);
const key = await services.notary.signingKey();

const secretIn = (link) => link.split("#")[1];
const invitation = (role) =>
  ok(admin.post("invitations", { email: `${randomUUID()}@example.com`, role }));
async function person() {
  const browser = caller(url);
  const token = secretIn((await invitation("operator")).link);
  return { ...browser, ...(await ok(browser.post("join", { token, password }))).user };
}

const [stayer, changer] = [await person(), await person()];
const [leaver, demoted] = [await world.person("manager"), await world.person("admin")];
const stolen = await ok(admin.post("tokens", { name: "Stolen" }));
const usedSince = secretIn((await invitation("admin")).link);
const backup = await backupOf({ url, admin });

clock.advance(1000);
await ok(admin.delete(`tokens/${stolen.id}`));
await ok(admin.put(`users/${leaver.user.id}/disabled`, { disabled: true }));
await ok(admin.put(`users/${demoted.user.id}/role`, { role: "viewer" }));
await ok(
  changer.post("me/password", { currentPassword: password, newPassword: `new ${password}` }),
);
await ok(caller(url).post("join", { token: usedSince, password }));

const thief = { headers: { authorization: `Bearer ${stolen.secret}` } };
const withFolderLost = rewritten(backup, ([header]) => {
  header.dataDir = join(dataDir, "lost");
});

async function restored(bytes, options = {}) {
  const target = await openTarget(world);
  onTestFinished(target.close);
  const account = await target.restore(bytes, options);
  const served = await target.serve();
  const afar = ({ headers } = {}) =>
    caller(served.url, { ...headers, "x-forwarded-for": "192.0.2.1" });
  const signIn = ({ email }, from = caller(served.url)) =>
    from.post("sign-in", { email, password });
  return { ...target, ...served, account, afar, signIn };
}

test("access that ended after the backup stays ended, where the old data folder is left", async () => {
  const { as, signIn, url } = await restored(backup, { key });
  const answers = [
    as(thief).get("me"),
    as(leaver).get("me"),
    as(demoted).get("users"),
    signIn(changer),
    caller(url).post("join", { token: usedSince, password }),
    signIn(stayer),
    as(admin).get("users"),
  ];
  const statuses = (await Promise.all(answers)).map(({ status }) => status);
  expect(statuses).toEqual([401, 401, 403, 401, 409, 200, 200]);
  expect((await ok(as(admin).post("journal/verification", {}))).verdict).toBe("satisfied");
});

test("with that folder lost, nobody gets in from elsewhere until they are readmitted", async () => {
  const { afar, signIn, services } = await restored(withFolderLost, { key });
  for (const answer of [afar(thief).get("me"), afar(leaver).get("me"), signIn(stayer, afar())]) {
    const { body, headers } = await answer;
    expect([body.status, body.code, headers.getSetCookie()]).toEqual([503, "account_held", []]);
  }
  const joining = await afar().post("join", { token: usedSince, password });
  expect(joining.body.code).toBe("invitation_revoked");
  const userIds = [demoted.user.id];
  expect((await afar(demoted).post("users/readmission", { userIds })).status).toBe(503);

  await readmit(services, "system", [world.admin.user.id]);
  await ok(afar(admin).post("users/readmission", { userIds: [stayer.id] }));
  expect((await signIn(stayer, afar())).status).toBe(200);
  expect((await afar(leaver).get("me")).status).toBe(503);

  // A password link takes the account back, so its old tokens do not return with it.
  const { link } = await invite(services, "system", { email: leaver.user.email });
  const browser = afar();
  await ok(browser.post("join", { token: secretIn(link), password }));
  expect((await browser.get("me")).status).toBe(200);
  expect((await afar(leaver).get("me")).status).toBe(401);
});

describe("a backup's passwords", () => {
  test("cannot be read in it, and are left out of a restore that has no key", async () => {
    const text = gunzipSync(backup).toString();
    const { hash } = (await allPasswordHashes(services.db)).find((of) => of.userId === stayer.id);
    expect(hash.split(":").filter((part) => text.includes(part))).toEqual([]);

    const { account, signIn } = await restored(withFolderLost);
    expect([account.passwordsLost, (await signIn(stayer)).status]).toEqual([2, 401]);
  });

  test("are opened by the key in the old data folder, which does not become the signer", async () => {
    await ensureSigningKey(signingKeyPath({ dataDir }), key);
    onTestFinished(() => rm(signingKeyPath({ dataDir })));
    const { account, signIn } = await restored(backup);
    expect([account.isKeyNew, (await signIn(stayer)).status]).toEqual([true, 200]);
  });
});

test("a server that starts on a database that went back ends the lost access again", async () => {
  const catchUp = () => catchUpWithAccessFile({ db: services.db, clock, dataDir });
  await sql`update api_tokens set revoked = false`.execute(services.db);
  await catchUp();
  expect((await caller(url, thief.headers).get("me")).status).toBe(401);

  // Another server's later change is not undone by this one's older file.
  await ok(world.admin.put(`users/${leaver.user.id}/disabled`, { disabled: false }));
  await catchUp();
  await writeFile(join(dataDir, "access.json"), "{");
  await catchUp();
  expect((await leaver.get("me")).status).toBe(200);
});

describe("a move to PostgreSQL", () => {
  test("is refused if the embedded store has changes that the backup lacks", async () => {
    const target = await openTarget(world);
    onTestFinished(target.close);
    await target.services.notary.keep(await ok(admin.get("journal/checkpoint")));
    await expect(target.restore(backup, { isMove: true })).rejects.toMatchObject({
      refusal: { code: "backup_out_of_date" },
    });
    const fresh = await backupOf({ url, admin });
    expect((await target.restore(fresh, { isMove: true })).gap.cause).toBe("restored");
  });

  test("leaves a folder that no server opens without DATABASE_URL", async () => {
    const left = await emptyDataDir();
    onTestFinished(left.remove);
    markMoved(left.dataDir);
    await expect(openStore({ dataDir: left.dataDir })).rejects.toThrow("set DATABASE_URL");
  });
});

test("a copy of the data folder may be as old as a backup, so its accounts are held too", async () => {
  const afar = caller(url, { ...admin.headers, "x-forwarded-for": "192.0.2.1" });
  await noticeCopiedFolder(services, dataDir);
  await noticeCopiedFolder(services, dataDir);
  expect((await afar.get("me")).status).toBe(200);
  await noticeCopiedFolder(services, join(dataDir, "copy"));
  expect((await afar.get("me")).body.code).toBe("account_held");
});
