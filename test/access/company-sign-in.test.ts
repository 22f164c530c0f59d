import { sql } from "kysely";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { writeAccessFile } from "../../src/access/access-file.ts";
import { catchUpWithAccessFile } from "../../src/access/after-restore.ts";
import { invite } from "../../src/access/invitations.ts";
import { allowPasswords } from "../../src/access/passwords.ts";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { setupStepIds } from "../../src/domain/first-run.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { addPolicy } from "../../src/store/desk/workspace.ts";
import { migrate, thisRelease } from "../../src/store/migrate.ts";
import { skippedSetupSteps } from "../../src/store/settings/first-run.ts";
import { openTarget } from "../backup/support.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { logLines, openServer, serveDesk } from "../settings/support.ts";
import { caller, password } from "../support/http.ts";
import { client, logInAt, startProvider } from "../support/provider.ts";
import { emptyDataDir, openTestStore } from "../support/store.ts";
import { ok, usd } from "../support/world.ts";

const [store, folder] = [await openTestStore(), await emptyDataDir()];
const desk = await serveDesk(await openServer(store, folder.dataDir));
const { admin, url } = desk;
const redirectUrl = `${url}/sign-in/company`;
const okta = await startProvider(redirectUrl);
afterAll(() => desk.stop().finally(okta.close).finally(store.close).finally(folder.remove));

const settings = { issuer: okta.issuer, ...client };
const saveOkta = (answers = {}) =>
  desk.save("sign-in", undefined, "okta", { ...settings, ...answers });
await saveOkta();

/** Gives the login of a new account at the provider. */
function account(login: string, claims = {}, provider = okta) {
  provider.accounts[login] = { email: `${login}@example.com`, email_verified: true, ...claims };
  return login;
}

/** A browser that keeps each cookie until it is replaced. */
function newBrowser(headers = {}) {
  const jar = new Map<string, string>();
  async function send(method: string, path: string, body?: object) {
    const cookie = [...jar.values()].join("; ");
    const answer = await caller(url, { ...headers, cookie }).send(method, path, body);
    for (const each of answer.headers.getSetCookie())
      jar.set(each.split("=")[0], each.split(";")[0]);
    return answer;
  }
  const post = (path: string, body?: object) => send("POST", path, body);
  const start = async (body = {}) => (await ok(post("sign-in/company", body))).url;
  return {
    ...{ send, post, start },
    get: (path: string) => send("GET", path),
    user: async () => (await send("GET", "me")).body.user,
    async signIn(login: string, body = {}) {
      const query = await logInAt(await start(body), login);
      const { body: outcome } = await post("sign-in/company/answer", { query });
      return outcome.code ?? (outcome.isSignedIn ? "signed in" : "asked for the password");
    },
  };
}

const tokenIn = ({ link }) => link.split("#")[1];
const invited = async (login: string, role?: string) =>
  tokenIn(await ok(admin.post("invitations", { email: `${login}@example.com`, role })));

async function joinedByProvider(login: string, role = "manager") {
  await invited(login, role);
  const browser = newBrowser();
  expect(await browser.signIn(account(login))).toBe("signed in");
  return browser;
}

/** Somebody with a password that no admin had a hand in. */
async function veteran(login: string, role = "manager") {
  const token = tokenIn(
    await invite(desk.access, "system", { email: `${login}@example.com`, role }),
  );
  const browser = newBrowser();
  await ok(browser.post("join", { token, password }));
  return browser;
}

async function approvalBy(approver) {
  const day = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  const lines = [{ units: 240, promisedBy: day(10) }];
  const shipment = { reference: crypto.randomUUID(), eta: day(20), lines };
  const { openCaseId: caseId } = await ok(admin.post("shipments", shipment));
  const terms = {
    connector: "manual",
    mode: "air",
    eta: day(5),
    unitsProtected: 240,
    cost: usd(8000),
  };
  const { id: optionId } = await ok(admin.post(`cases/${caseId}/options`, terms));
  const { id, digest } = await ok(
    admin.post(`cases/${caseId}/proposals`, { optionId, expectedVersion: 1 }),
  );
  const { body } = await approver.post(`proposals/${id}/decision`, { decision: "approve", digest });
  return { caseId, refusal: body.code ?? null };
}

test("an invited person joins with their role, and from then on only their subject counts", async () => {
  await invited("night", "operator");
  const browser = newBrowser();
  expect(await browser.signIn(account("night", { name: "Night desk" }))).toBe("signed in");
  const user = await browser.user();
  expect(user).toMatchObject({ name: "Night desk", role: "operator", hasPassword: false });
  expect((await ok(admin.get("invitations"))).total).toBe(0);

  const successor = account("successor", { email: user.email });
  expect(await newBrowser().signIn(successor)).toBe("other_company_account");
  const renamed = newBrowser();
  await renamed.signIn(account("night", { email: "married@example.com" }));
  expect((await renamed.user()).id).toBe(user.id);

  // A link takes the account back from the old company account, and from its sessions.
  const token = await invited("night");
  expect(await newBrowser().signIn(successor, { token })).toBe("signed in");
  expect((await renamed.get("me")).status).toBe(401);
  expect(await newBrowser().signIn("night")).toBe("not_invited");
});

test("a stranger, an integration and an address that nobody vouches for all stay out", async () => {
  const token = await invited("unproved", "viewer");
  await ok(admin.post("users", { email: "erp@example.com", role: "integration" }));
  const browser = newBrowser();
  expect(await browser.signIn(account("stranger"))).toBe("not_invited");
  expect(await browser.signIn(account("erp"))).toBe("not_invited");
  expect(await browser.signIn("")).toBe("provider_declined");
  for (const email of ["unproved@example.com", desk.user.email]) {
    const login = account("unproved", { email, email_verified: false });
    expect(await browser.signIn(login)).toBe("address_not_verified");
  }
  expect((await browser.get("me")).status).toBe(401);

  expect(await browser.signIn("unproved", { token })).toBe("signed in");
  expect(await browser.user()).toMatchObject({
    email: "unproved@example.com",
    accessIssuers: [{ id: desk.user.id, how: "first_team" }],
  });
  const another = await invited("another", "admin");
  expect(await newBrowser().signIn("unproved", { token: another })).toBe("company_account_taken");
});

test("an answer works once, and only in the browser and the attempt that asked for it", async () => {
  await joinedByProvider("careful");
  const [mine, other] = [newBrowser(), newBrowser()];
  const answer = async (browser, query) =>
    (await browser.post("sign-in/company/answer", { query })).body.code;
  const asked = await mine.start();
  const query = new URLSearchParams(await logInAt(asked, "careful"));
  expect(await answer(other, `${query}`)).toBe("sign_in_not_started");

  const grafted = new URLSearchParams(query);
  grafted.set("state", new URL(await other.start()).searchParams.get("state"));
  expect(await answer(other, `${query}`)).toBe("sign_in_not_started");
  expect(await answer(other, `${grafted}`)).toBe("answer_not_verified");

  const withOtherNonce = new URL(asked);
  withOtherNonce.searchParams.set("nonce", "another");
  expect(await answer(mine, await logInAt(`${withOtherNonce}`, "careful"))).toBe(
    "answer_not_verified",
  );

  const good = await logInAt(asked, "careful");
  expect([await answer(mine, good), await answer(mine, good)]).toEqual([
    undefined,
    "sign_in_not_started",
  ]);
  expect((await desk.entry("sign-in")).standing).toBe("working");
  expect(logLines.join()).not.toContain(new URLSearchParams(good).get("code"));
  expect(logLines.join()).not.toContain(client.clientSecret);
});

test("disabling, a restore's hold and a lock-out apply as they do to a password", async () => {
  const known = await joinedByProvider("leaver");
  const { id, email } = await known.user();
  await ok(admin.put(`users/${id}/disabled`, { disabled: true }));
  expect(await newBrowser().signIn("leaver")).toBe("user_disabled");
  await ok(admin.put(`users/${id}/disabled`, { disabled: false }));

  await sql`update users set is_held = true where id = ${id}`.execute(store.db);
  const faraway = newBrowser({ "x-forwarded-for": "192.0.2.1" });
  expect(await faraway.signIn("leaver")).toBe("account_held");
  await ok(admin.post("users/readmission", { userIds: [id] }));

  await newBrowser().post("sign-in", { email, password });
  await sql`update password_attempts set count = 10 where user_id = ${id}`.execute(store.db);
  expect(await newBrowser().signIn("leaver")).toBe("too_many_attempts");
  expect(await known.signIn("leaver")).toBe("signed in");
});

test("on the first day, the admin who set up the provider and a newcomer are two people, on record", async () => {
  const { caseId, refusal } = await approvalBy(await joinedByProvider("second"));
  expect(refusal).toBeNull();
  const bundle = await download({ url, operator: admin }, caseId);
  expect(findingsIn(verifyBundle(bundle, []))).toEqual([]);
  expect(Buffer.from(bundle.get("recovery-packet.md")).toString()).toContain(
    "One of the two set up the company sign-in that the other joined through.",
  );
});

test("the provider's word alone ties an existing account to that admin, and its own proof does not", async () => {
  const [, , connecting] = [
    await veteran("proves"),
    await veteran("forgets"),
    await veteran("connects"),
  ];
  const [proves, forgets] = [newBrowser(), newBrowser()];
  const finish = (browser, body) => browser.post("sign-in/company/password", body);
  expect(await proves.signIn(account("proves"))).toBe("asked for the password");
  expect((await proves.get("me")).status).toBe(401);
  expect((await finish(forgets, {})).body.code).toBe("sign_in_not_started");
  for (const wrong of ["not the password", ""]) {
    expect((await finish(proves, { password: wrong })).body.code).toBe("wrong_password");
  }
  await ok(finish(proves, { password }));
  expect((await approvalBy(proves)).refusal).toBeNull();
  expect(await newBrowser().signIn("proves")).toBe("signed in");

  await forgets.signIn(account("forgets"));
  await ok(finish(forgets, {}));
  expect((await approvalBy(forgets)).refusal).toBe("second_person_required");

  expect(await newBrowser().signIn(account("alias"), { connects: true })).toBe(
    "sign_in_not_started",
  );
  expect(await connecting.signIn("alias", { connects: true })).toBe("signed in");
  expect(await connecting.user()).toMatchObject({ hasCompanyAccount: true, accessIssuers: [] });
});

test("after the first day, a newcomer counts as one with the admin who set up the provider", async () => {
  await sql`update users set created_at = created_at - interval '25 hours'`.execute(store.db);
  expect((await approvalBy(await joinedByProvider("later"))).refusal).toBe(
    "second_person_required",
  );
});

test("passwords go off only for an admin who has come through the provider, and can come back", async () => {
  const [boss, behind] = [await veteran("boss", "admin"), await veteran("behind")];
  const turnOff = () => boss.send("PUT", "sign-in/methods", { passwords: false });
  const byPassword = () => newBrowser().post("sign-in", { email: "boss@example.com", password });
  expect((await turnOff()).body.code).toBe("provider_untried");
  await boss.signIn(account("boss"), { connects: true });
  expect(await ok(turnOff())).toEqual({ provider: "Okta", passwords: false });

  expect((await behind.get("me")).status).toBe(401);
  expect((await byPassword()).body.code).toBe("passwords_off");
  const token = await invited("hopeful", "viewer");
  expect((await newBrowser().post("join", { token, password })).body.code).toBe("passwords_off");
  for (const form of [[], ["okta", { ...settings, clientId: "other" }]]) {
    const { body } = await desk.trySaving(await desk.change("sign-in", undefined, ...form));
    expect(body.code).toBe("passwords_off");
  }

  const mistyped = await desk.change("sign-in", undefined, "okta", {
    ...settings,
    clientSecret: "typo",
  });
  expect((await desk.trySaving(mistyped)).body.detail).toContain("nothing was changed");
  expect(await newBrowser().signIn("boss")).toBe("signed in");
  await saveOkta();

  await allowPasswords(desk.access, "system");
  await ok(byPassword());
  expect((await desk.trySaving(await desk.change("sign-in"))).body.code).toBe("no_password");
});

test("a database that is put back does not bring back a company account that a reset removed", async () => {
  const { id } = await (await joinedByProvider("taken")).user();
  const access = { ...desk.access, dataDir: folder.dataDir };
  await sql`create table kept as select * from company_accounts where user_id = ${id}`.execute(
    store.db,
  );
  await ok(newBrowser().post("join", { token: await invited("taken"), password }));
  // The file is dated after everything that the database has.
  const later = new Date(Date.now() + 60_000).toISOString();
  await store.db.transaction().execute(async (tx) => {
    await writeAccessFile(tx, folder.dataDir, later);
    await sql`insert into company_accounts select * from kept`.execute(tx);
    await sql`drop table kept`.execute(tx);
  });

  await catchUpWithAccessFile(access);
  expect(await newBrowser().signIn("taken")).toBe("asked for the password");
  expect(await newBrowser().signIn("careful")).toBe("signed in");
});

test("the test names a wrong secret, a wrong issuer and an address that is not allowed", async () => {
  const tested = async (answers) =>
    saveOkta(answers).then(async () => (await desk.test("sign-in"))[0]);
  expect(await tested({ clientSecret: "wrong" })).toEqual({
    status: "problem",
    message: expect.stringContaining("refused the client ID or the secret"),
  });
  expect(await newBrowser().signIn("careful")).toBe("provider_not_working");

  // It describes itself under another name than the one that it was asked by.
  const misnamed = okta.issuer.replace("127.0.0.1", "localhost");
  for (const issuer of [misnamed, `${misnamed}/.well-known/oauth-authorization-server`]) {
    expect((await tested({ issuer })).message).toContain("does not answer as an OpenID provider");
  }
  const pasted = `${okta.issuer}/.well-known/openid-configuration`;
  expect((await tested({ issuer: pasted })).status).toBe("ok");

  const env = { SCX_ALLOW_PRIVATE_ADDRESSES: "false" };
  const { companySignIn } = (await openServer(store, folder.dataDir, { env })).settings.inForce;
  await expect(companySignIn.provider.probe(redirectUrl)).rejects.toThrow(
    "SCX_ALLOW_PRIVATE_ADDRESSES",
  );
});

test("at Entra a member's sign-in name opens an invitation, and a typed address or a guest does not", async () => {
  const tid = "11111111-2222-3333-4444-555555555555";
  const entra = await startProvider(redirectUrl, { path: `/${tid}/v2.0` });
  onTestFinished(entra.close);
  const answers = { tenantId: tid, authority: entra.origin, ...client };
  await desk.save("sign-in", undefined, "microsoft", answers);
  const [email, token] = ["member@example.com", await invited("member", "viewer")];
  Object.assign(entra.accounts, {
    typed: { tid, email, preferred_username: "typed@example.com" },
    guest: { tid, email, preferred_username: email, idp: "live.com" },
    foreign: { tid: "other", preferred_username: email },
    member: { tid, oid: "1", preferred_username: "Member@example.com" },
    careful: { tid, preferred_username: "namesake@example.com" },
  });

  const outcomes = [];
  for (const login of Object.keys(entra.accounts)) outcomes.push(await newBrowser().signIn(login));
  expect(outcomes).toEqual([
    "not_invited",
    "address_not_verified",
    "other_organisation",
    "signed in",
    // The same subject at another issuer is somebody else.
    "not_invited",
  ]);
  expect((await newBrowser().post("join/preview", { token })).body.code).toBe("invitation_used");
});

test("a workspace that was in use before the checklist is not asked to go through it", async () => {
  const { db, close } = await openTarget();
  onTestFinished(close);
  const earlier = Object.entries(thisRelease.migrations).filter(([name]) => name < "033");
  await migrate(db, { ...thisRelease, migrations: Object.fromEntries(earlier) });
  await db.transaction().execute((tx) => addPolicy(tx, firstPolicy));
  await migrate(db);
  expect(await skippedSetupSteps(db)).toEqual(setupStepIds);
  expect(await skippedSetupSteps(store.db)).toEqual([]);
});

test("a provider in SCX_CONFIG wins, and ties nobody to an admin", async () => {
  const file = { signIn: { type: "oidc", name: "Okta", ...settings } };
  const { inForce, entries } = (await openServer(store, folder.dataDir, { file })).settings;
  expect(inForce.companySignIn).toMatchObject({ provider: { name: "Okta" }, setUpBy: [] });
  await inForce.companySignIn.provider.probe(redirectUrl);
  const own = entries.filter(({ section }) => section.id === "sign-in");
  expect(own.map(({ isFixed, thing }) => [isFixed, Boolean(thing)])).toEqual([
    [true, true],
    [false, false],
  ]);
});
