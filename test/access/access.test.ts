import { sql } from "kysely";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { firstAdminLink, invite } from "../../src/access/invitations.ts";
import { startSession } from "../../src/access/sessions.ts";
import { addUser, changeRole } from "../../src/access/users.ts";
import { dayMs } from "../../src/domain/time.ts";
import { actorNames, findActor } from "../../src/store/access/users.ts";
import { readStream } from "../../src/store/journal.ts";
import { caller, cookieHeader, password, startShell } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";

// Years from real time, as a demo's clock may be.
const journalTime = "2006-04-01T00:00:00.000Z";
const clock = { now: async () => journalTime };
const store = await openTestStore();
const { db } = store;
const shell = await startShell({ db, clock });
const newPassword = "another long password";

afterAll(() => shell.server.close().finally(store.close));
afterEach(() => vi.useRealTimers());

const tokenIn = (link) => link.split("#")[1];
const daysPass = (days) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * dayMs });
const signIn = (email, secret) => shell.browser().post("sign-in", { email, password: secret });
const follow = (link, fields) =>
  shell.browser().post("join", { token: tokenIn(link), password, ...fields });

let people = 0;
async function person(role) {
  const email = `${role}${++people}@example.com`;
  const { link } = await invite(shell.access, "system", { email, role });
  const browser = shell.browser();
  const { body } = await browser.post("join", { token: tokenIn(link), password });
  return { ...browser, ...body.user };
}

async function tokenOf(who, userId) {
  const { body } = await who.post("tokens", { name: "Script", userId });
  return { ...caller(shell.url, { authorization: `Bearer ${body.secret}` }), ...body };
}

describe("the admins of a new workspace", () => {
  async function newWorkspace({ onTestFinished }) {
    const own = await openTestStore();
    const started = await startShell({ db: own.db });
    onTestFinished(() => started.server.close().finally(own.close));
    const join = async (link, email) => {
      const browser = started.browser();
      const answer = await browser.post("join", { token: tokenIn(link), email, password });
      return { ...browser, ...answer };
    };
    return { ...started, join };
  }

  test("however many race for the first links, one admin is made", async (context) => {
    const { access, join, browser } = await newWorkspace(context);
    const links = [await firstAdminLink(access), await firstAdminLink(access)];
    expect(links[0]).toMatch(/^\/join#[\w-]{43}$/);
    const preview = await browser().post("join/preview", { token: tokenIn(links[0]) });
    expect(preview.body).toMatchObject({ purpose: "first_admin", email: null, role: "admin" });
    expect((await join(links[0], undefined)).body).toMatchObject({ status: 422, field: "email" });

    const racers = [...links, ...links].map((link, n) => join(link, `admin${n}@example.com`));
    const answers = await Promise.all(racers);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect((await answers.find(({ status }) => status === 200).get("users")).body.total).toBe(1);
    expect(await firstAdminLink(access)).toBeNull();
  });

  test("the last who can sign in stays, even when two step down at once", async (context) => {
    const { access, join } = await newWorkspace(context);
    await addUser(access, "system", { email: "first@example.com", role: "admin" });
    await addUser(access, "system", { email: "no-password@example.com", role: "admin" });
    await addUser(access, "system", { email: "viewer@example.com", role: "viewer" });
    const link = await firstAdminLink(access);
    expect((await join(link, "viewer@example.com")).body.code).toBe("email_taken");

    const first = await join(link, "first@example.com");
    const stepDown = (who) => who.put(`users/${who.body.user.id}/role`, { role: "viewer" });
    const disabling = await first.put(`users/${first.body.user.id}/disabled`, { disabled: true });
    expect(disabling.body.code).toBe("last_admin");
    expect((await stepDown(first)).body.code).toBe("last_admin");

    const invited = await first.post("invitations", { email: "second@example.com", role: "admin" });
    const answers = await Promise.all([first, await join(invited.body.link)].map(stepDown));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  });
});

describe("signing in", () => {
  test("takes the address in any case, and signing out ends the session for good", async () => {
    const { email } = await person("operator");
    const browser = shell.browser();
    await browser.post("sign-in", { email: ` ${email.toUpperCase()} `, password });
    expect((await browser.get("me")).body).toMatchObject({
      user: { email, role: "operator" },
      permissions: ["read", "contribute", "decide"],
    });

    const copy = caller(shell.url, browser.headers);
    expect((await browser.post("sign-out")).status).toBe(204);
    expect((await copy.get("me")).status).toBe(401);
  });

  test("gives one answer to a wrong password and to an address that cannot sign in", async () => {
    const { email } = await person("viewer");
    const { user: program } = await shell.withToken("integration");
    const { body: expected } = await signIn(email, "not the password");
    expect(expected).toMatchObject({ status: 401, code: "bad_credentials" });
    for (const other of ["nobody@example.com", "no address", program.email]) {
      expect((await signIn(other, password)).body).toEqual(expected);
    }
  });

  test("allows ten wrong passwords, then waits, and spares other accounts", async () => {
    const [target, bystander] = [await person("viewer"), await person("viewer")];
    expect((await signIn(target.email, password)).status).toBe(200);
    const burst = await Promise.all(Array.from({ length: 12 }, () => signIn(target.email, "x")));
    expect(burst.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);

    const blocked = await signIn(target.email.toUpperCase(), password);
    expect(blocked.body.code).toBe("too_many_attempts");
    expect(Number(blocked.headers.get("retry-after"))).toBeGreaterThan(0);
    expect((await signIn(bystander.email, password)).status).toBe(200);
    daysPass(1);
    expect((await signIn(target.email, password)).status).toBe(200);
  });

  test("is never kept from a known browser by strangers who share its address", async () => {
    const [owner, other] = [await person("viewer"), await person("viewer")];
    const { email } = owner;
    await signIn(email, "a guess");
    await sql`update password_attempts set count = 60`.execute(db);
    expect((await other.post("sign-in", { email, password })).status).toBe(429);
    expect((await owner.post("sign-in", { email, password })).status).toBe(200);

    await sql`update password_attempts set count = 10`.execute(db);
    expect((await owner.post("sign-in", { email, password })).status).toBe(429);
    await sql`delete from password_attempts`.execute(db);
  });

  test("lasts seven days of real time", async () => {
    const viewer = await person("viewer");
    daysPass(6);
    expect((await viewer.get("me")).status).toBe(200);
    daysPass(1);
    expect((await viewer.get("me")).status).toBe(401);
  });

  test("holds on every server of the database", async ({ onTestFinished }) => {
    const viewer = await person("viewer");
    const second = await startShell({ db });
    onTestFinished(() => second.server.close());
    expect((await caller(second.url, viewer.headers).get("me")).body.user.id).toBe(viewer.id);
  });

  test.each([
    [{}, false],
    [{ "x-forwarded-proto": "http" }, false],
    [{ "x-forwarded-proto": "https, http" }, true],
    [{ forwarded: "for=192.0.2.1;proto=https" }, true],
    [{ origin: "https://scx.example.com", "sec-fetch-site": "same-origin" }, true],
  ])("and out, given %j, marks each cookie Secure: %s", async (headers, isSecure) => {
    const cookies = (await shell.browser().post("sign-out", {}, headers)).headers.getSetCookie();
    expect(new Set(cookies.map((cookie) => cookie.endsWith("; Secure")))).toEqual(
      new Set([isSecure]),
    );
  });

  test("can be vouched for, but never for an integration", async () => {
    const { user } = await shell.withToken("manager");
    const cookie = cookieHeader(await startSession(shell.access, user.id));
    expect((await caller(shell.url, { cookie }).get("me")).body.user).toEqual(user);

    const { user: program } = await shell.withToken("integration");
    await expect(startSession(shell.access, program.id)).rejects.toThrow("There is no person");
  });
});

describe("a link", () => {
  test("works once, for the address and role it was made for", async () => {
    const admin = await person("admin");
    const { body } = await admin.post("invitations", { email: "New@example.com", role: "manager" });
    expect(body.link).toBe(`${shell.url}/join#${tokenIn(body.link)}`);
    const { link, isMailed, mailFault, ...listed } = body;
    expect([isMailed, mailFault]).toEqual([false, null]);
    expect((await admin.get("invitations")).body.items).toContainEqual(listed);

    const short = await follow(body.link, { password: "short" });
    expect(short.body).toMatchObject({ code: "bad_password_length", field: "password" });
    const joined = await follow(body.link, { email: "other@example.com", name: "Night manager" });
    expect(joined.body.user).toMatchObject({
      email: "new@example.com",
      name: "Night manager",
      role: "manager",
    });
    expect((await follow(body.link)).body.code).toBe("invitation_used");
    expect((await follow(body.link.slice(0, -1))).body.code).toBe("invitation_not_found");
  });

  test.each([
    ["it is withdrawn", ({ admin, id }) => admin.delete(`invitations/${id}`)],
    ["a newer is made", ({ admin, email }) => admin.post("invitations", { email, role: "viewer" })],
    ["its address is added", ({ admin, email }) => admin.post("users", { email, role: "admin" })],
    ["its maker is demoted", ({ admin }) => changeRole(shell.access, "system", admin.id, "viewer")],
  ])("ends when %s", async (_, happen) => {
    await person("admin");
    const admin = await person("admin");
    const email = `invited${++people}@example.com`;
    const { body } = await admin.post("invitations", { email, role: "viewer" });
    await happen({ admin, email, id: body.id });
    expect((await follow(body.link)).body.code).toBe("invitation_revoked");
  });

  test("expires after seven days of real time", async () => {
    const wanted = { email: "late@example.com", role: "viewer" };
    const { link } = await invite(shell.access, "system", wanted);
    daysPass(7);
    expect((await follow(link)).body.code).toBe("invitation_expired");
  });

  test("that sets a first password keeps the user's tokens", async () => {
    const script = await shell.withToken("operator");
    const { link } = await invite(shell.access, "system", { email: script.user.email });
    expect((await follow(link)).body.user.id).toBe(script.user.id);
    expect((await script.get("me")).status).toBe(200);
  });

  test("that resets a password ends the old one, its sessions and its tokens", async () => {
    const operator = await person("operator");
    const script = await tokenOf(operator);
    const { link } = await invite(shell.access, "system", { email: operator.email });
    expect((await follow(link, { password: newPassword })).status).toBe(200);

    expect((await operator.get("me")).status).toBe(401);
    expect((await script.get("me")).status).toBe(401);
    expect((await signIn(operator.email, password)).status).toBe(401);
    expect((await signIn(operator.email, newPassword)).status).toBe(200);
  });

  test("that resets a password lifts the lock-out, and ends the links that its user made", async () => {
    const admin = await person("admin");
    const made = await admin.post("invitations", { email: "made@example.com", role: "admin" });
    await sql`update password_attempts set count = 0`.execute(db);
    await signIn(admin.email, "a guess");
    await sql`update password_attempts set count = 10`.execute(db);
    expect((await signIn(admin.email, password)).status).toBe(429);

    const { link } = await invite(shell.access, "system", { email: admin.email });
    await follow(link, { password: newPassword });
    expect((await signIn(admin.email, newPassword)).status).toBe(200);
    expect((await follow(made.body.link)).body.code).toBe("invitation_revoked");
  });

  test("is not made by inviting an address that is a user already", async () => {
    const [admin, { user }] = [await shell.withToken("admin"), await shell.withToken("manager")];
    const before = await readStream(db, "access");
    const { body } = await admin.post("invitations", { email: user.email, role: "manager" });
    expect(body).toMatchObject({ status: 409, code: "email_taken", field: "email" });
    expect(await readStream(db, "access")).toEqual(before);
  });

  test("cannot change a role, or give an integration a password", async () => {
    const admin = await shell.withToken("admin");
    const { user: program } = await shell.withToken("integration");
    const codeFor = async (wanted) => (await admin.post("invitations", wanted)).body.code;
    expect(await codeFor({ email: program.email })).toBe("integration_has_no_password");
    expect(await codeFor({ email: program.email, role: "manager" })).toBe("email_taken");
    expect(await codeFor({ email: "unheard-of@example.com" })).toBe("role_needed");
  });
});

test("changing a password needs the current one, and ends only the other sessions", async () => {
  const here = await person("viewer");
  const elsewhere = caller(shell.url, here.headers);
  const change = (currentPassword) => here.post("me/password", { currentPassword, newPassword });
  expect((await change("a guess")).body).toMatchObject({ status: 422, field: "currentPassword" });
  expect((await change(password)).status).toBe(204);

  expect((await here.get("me")).status).toBe(200);
  expect((await elsewhere.get("me")).status).toBe(401);
  expect((await signIn(here.email, newPassword)).status).toBe(200);
});

describe("a user's rights", () => {
  test("change on the very next request, by cookie and by token", async () => {
    const [admin, user] = [await person("admin"), await person("admin")];
    const script = await tokenOf(user);
    const statuses = async () => [
      (await user.get("users")).status,
      (await script.get("users")).status,
    ];
    expect(await statuses()).toEqual([200, 200]);

    await admin.put(`users/${user.id}/role`, { role: "viewer" });
    expect(await statuses()).toEqual([403, 403]);
    await admin.put(`users/${user.id}/disabled`, { disabled: true });
    expect(await statuses()).toEqual([401, 401]);
    expect((await signIn(user.email, password)).status).toBe(401);
    expect(await findActor(db, user.id)).toBeNull();
    expect(await actorNames(db, [user.id, "system"])).toEqual(new Map([[user.id, user.name]]));

    await admin.put(`users/${user.id}/disabled`, { disabled: false });
    expect(await statuses()).toEqual([401, 403]);
  });

  test("are read again under the lock", async () => {
    const { user } = await shell.withToken("viewer");
    const stale = { ...user, role: "admin" };
    await expect(changeRole(shell.access, stale, user.id, "admin")).rejects.toThrow(
      "Yours is viewer",
    );
  });

  test("never pass from an integration to a person", async () => {
    const admin = await shell.withToken("admin");
    const { user } = await shell.withToken("integration");
    const { body } = await admin.put(`users/${user.id}/role`, { role: "manager" });
    expect(body.code).toBe("role_of_other_kind");
  });
});

describe("a token", () => {
  test("is made for oneself or, by an admin, for an integration", async () => {
    const [admin, manager] = [await shell.withToken("admin"), await shell.withToken("manager")];
    const added = await admin.post("users", { email: "tms@example.com", role: "integration" });
    const program = await tokenOf(admin, added.body.id);
    expect((await program.get("me")).body.user.email).toBe("tms@example.com");
    expect((await tokenOf(admin, manager.user.id)).code).toBe("token_for_another");
    expect((await tokenOf(manager, added.body.id)).code).toBe("token_for_another");
  });

  test("of an integration ends with the person who made it, unless it is handed over", async () => {
    const [leaver, admin] = [await shell.withToken("admin"), await person("admin")];
    const { user: erp, ...older } = await shell.withToken("integration");
    const [ended, kept] = [await tokenOf(leaver, erp.id), await tokenOf(leaver, erp.id)];
    const offspring = await tokenOf(ended);
    const ids = (tokens) => tokens.map(({ id }) => id);
    const listed = await admin.get(`users/${leaver.user.id}/integration-tokens`);
    expect(ids(listed.body.items)).toEqual(ids([ended, kept, offspring]));

    const disable = (who, handOver) =>
      who.put(`users/${leaver.user.id}/disabled`, { disabled: true, handOver });
    expect((await disable(admin, ["tok_mistyped"])).body.code).toBe("token_not_theirs");
    expect((await disable(leaver, [kept.id])).body.code).toBe("token_not_theirs");
    const { body } = await disable(admin, [kept.id]);
    expect(ids(body.tokensEnded)).toEqual(ids([ended, offspring]));
    expect(body.tokensHandedOver).toMatchObject([{ id: kept.id, createdBy: admin.id }]);

    const answers = await Promise.all([ended, offspring, kept, older].map((one) => one.get("me")));
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 200, 200]);
  });

  test("of an integration also ends when its maker stops being an admin", async () => {
    const [maker, admin] = [await shell.withToken("admin"), await person("admin")];
    const { user: erp } = await shell.withToken("integration");
    const [ended, kept] = [await tokenOf(maker, erp.id), await tokenOf(maker, erp.id)];
    await admin.put(`users/${maker.user.id}/role`, { role: "viewer", handOver: [kept.id] });
    expect([(await ended.get("me")).status, (await kept.get("me")).status]).toEqual([401, 200]);
  });

  test("is seen and revoked by its owner or an admin, and nobody else", async () => {
    const [owner, other] = [await person("viewer"), await shell.withToken("manager")];
    const admin = await shell.withToken("admin");
    const [first, second] = [await tokenOf(owner), await tokenOf(owner)];
    const seenBy = async (who) =>
      (await who.get("tokens?limit=1000")).body.items.map(({ id }) => id);
    expect(await seenBy(owner)).toEqual([first.id, second.id]);
    expect(await seenBy(admin)).toContain(first.id);
    expect(await seenBy(other)).not.toContain(first.id);
    expect((await other.delete(`tokens/${first.id}`)).status).toBe(404);

    await owner.delete(`tokens/${first.id}`);
    expect([(await first.get("me")).status, (await second.get("me")).status]).toEqual([401, 200]);
    await admin.delete(`tokens/${second.id}`);
    expect((await second.get("me")).status).toBe(401);
  });
});

describe("the record", () => {
  test("tells who changed what, and the role held after each change", async () => {
    const admin = await person("admin");
    const before = (await readStream(db, "access")).length;
    const email = "recorded@example.com";
    const invited = await admin.post("invitations", { email, role: "operator" });
    const { id } = (await follow(invited.body.link)).body.user;
    await admin.put(`users/${id}/role`, { role: "manager" });
    await admin.put(`users/${id}/role`, { role: "manager" });
    await admin.put(`users/${id}/disabled`, { disabled: true });

    const entries = (await readStream(db, "access")).slice(before);
    const as = (role, disabled) => ({ id, email, name: email, role, disabled });
    expect(entries.map(({ type, actorId, data }) => [type, actorId, data.user])).toEqual([
      ["invitation.created", admin.id, undefined],
      ["user.added", "system", as("operator", false)],
      ["invitation.accepted", id, undefined],
      ["user.password_set", id, as("operator", false)],
      ["user.role_changed", admin.id, as("manager", false)],
      ["user.disabled", admin.id, as("manager", true)],
    ]);
    expect(entries.map(({ at }) => at)).toEqual(Array(6).fill(journalTime));
  });

  test("holds no password, token, link or session: nor do the tables or the log", async () => {
    const admin = await person("admin");
    const { secret } = await tokenOf(admin);
    const { link } = (await admin.post("invitations", { email: admin.email })).body;
    const [session] = /(?<==)[^;]+/.exec((await follow(link)).headers.get("set-cookie"));

    const dump = async (table) =>
      JSON.stringify((await sql`select * from ${sql.table(table)}`.execute(db)).rows);
    const tables = ["journal", "invitations", "api_tokens", "passwords", "sessions"];
    const everything = [...(await Promise.all(tables.map(dump))), ...shell.log].join();
    expect(everything).toContain(admin.email);
    for (const hidden of [password, secret, tokenIn(link), session]) {
      expect(everything).not.toContain(hidden);
    }
    expect(await dump("journal")).not.toMatch(/[0-9a-f]{64}/);
  });
});
