import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { firstAdminLink } from "../../src/access/invitations.ts";
import { openAccess } from "../../src/access/open.ts";
import { callerOfCookie } from "../../src/access/sessions.ts";
import { confirmAccess } from "../../src/access/users.ts";
import { serveWorkspace } from "../../src/cli/serving.ts";
import { audienceOf, concerns, whoMayApprove } from "../../src/domain/notify/notice.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { notificationsConfig } from "../../src/settings/config/notifications.ts";
import { colleagues } from "../../src/store/access/colleagues.ts";
import { findActor } from "../../src/store/access/users.ts";
import { findProposal } from "../../src/store/desk/cases.ts";
import { appendToJournal } from "../../src/store/journal.ts";
import { migrate, thisRelease } from "../../src/store/migrate.ts";
import { openTarget } from "../backup/support.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { startMailServer } from "../notify/receivers.ts";
import { caller, password } from "../support/http.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { admin, services } = world;

async function follow(link) {
  const browser = caller(world.url);
  const { user } = await ok(browser.post("join", { token: link.split("#")[1], password }));
  return { ...browser, user };
}

async function invitedBy(maker, role) {
  const email = `${randomUUID()}@example.com`;
  return follow((await ok(maker.post("invitations", { email, role }))).link);
}

const resetBy = async (maker, { user: { email } }) =>
  follow((await ok(maker.post("invitations", { email }))).link);

async function largeCardBy(proposer) {
  const { caseId } = await world.lateShipment();
  const option = await world.quote(caseId, "manual", { cost: usd(8000) });
  return { caseId, ...(await world.propose(caseId, option.id, proposer)) };
}

async function refusalOf(proposer, approver) {
  const { body } = await world.decide(await largeCardBy(proposer), "approve", approver);
  return body.code ?? null;
}

async function packetOf({ caseId }) {
  const bundle = await download(world, caseId);
  expect(findingsIn(verifyBundle(bundle, []))).toEqual([]);
  return Buffer.from(bundle.get("recovery-packet.md")).toString();
}

test("an account that the proposer invited is no second person, until it is confirmed", async () => {
  const invited = await invitedBy(admin, "admin");
  const card = await largeCardBy(admin);
  expect(await ok(invited.get(`proposals/${card.id}`))).toMatchObject({
    allowed: ["deny"],
    approverObstacle: {
      code: "second_person_required",
      message: expect.stringContaining("The proposer set up the approver's sign-in"),
    },
  });
  expect((await world.decide(card, "approve", invited)).status).toBe(403);

  const confirmBy = (who) => who.post(`users/${invited.user.id}/confirmation`);
  for (const witness of [admin, invited, await invitedBy(admin, "admin")]) {
    expect((await confirmBy(witness)).body.code).toBe("not_independent");
  }
  const other = await world.person("admin");
  const isOfferedTo = async (who) =>
    (await ok(who.get("users"))).items.find(({ id }) => id === invited.user.id).mayConfirm;
  expect([await isOfferedTo(admin), await isOfferedTo(other)]).toEqual([false, true]);
  await ok(confirmBy(other));
  await ok(world.decide(card, "approve", invited));
  expect(await packetOf(card)).not.toContain("Their access");
});

test("nor is one that was reset, invited at one remove, or used to propose", async () => {
  const invited = await invitedBy(admin, "admin");
  const selfResetting = await invitedBy(admin, "admin");
  const taken = await resetBy(admin, await invitedBy(await world.person("admin"), "manager"));
  for (const [proposer, approver] of [
    [admin, taken],
    [invited, taken],
    [invited, admin],
    [admin, await invitedBy(invited, "manager")],
    [admin, await resetBy(selfResetting, selfResetting)],
  ]) {
    expect(await refusalOf(proposer, approver)).toBe("second_person_required");
  }
  await confirmAccess(services, "system", taken.user.id);
  expect(await refusalOf(admin, taken)).toBeNull();
});

test("two whom one admin invited on the first day can work together, and the card and the bundle say so", async () => {
  const [operator, manager] = [
    await invitedBy(admin, "operator"),
    await invitedBy(admin, "manager"),
  ];
  const card = await largeCardBy(operator);
  await ok(world.decide(card, "approve", manager));
  const statement = "One admin invited both the proposer and the approver.";
  expect((await ok(admin.get(`proposals/${card.id}`))).accessTie).toBe(statement);
  expect(await packetOf(card)).toContain(statement);
});

test("later, two whom one admin invited count as one, but each counts beside the first team", async () => {
  const founder = await invitedBy(admin, "manager");
  await sql`update users set created_at = created_at - interval '25 hours'`.execute(services.db);
  const [operator, manager] = [
    await invitedBy(admin, "operator"),
    await invitedBy(admin, "manager"),
  ];
  expect(await refusalOf(operator, manager)).toBe("second_person_required");
  expect(await refusalOf(operator, founder)).toBeNull();
  await confirmAccess(services, "system", manager.user.id);
  expect(await refusalOf(operator, manager)).toBeNull();
});

test("the queue offers a card only to those who count as its second person", async () => {
  const invited = await invitedBy(admin, "manager");
  const isOffered = async ({ caseId }, who) =>
    (await ok(who.get("cases?awaitingMyApproval=true"))).items.some(({ id }) => id === caseId);
  const [byAdmin, byInvited] = [await largeCardBy(admin), await largeCardBy(invited)];

  expect(await isOffered(byAdmin, invited)).toBe(false);
  expect(await isOffered(byInvited, admin)).toBe(false);
  expect(await isOffered(byAdmin, world.manager)).toBe(true);
  await confirmAccess(services, "system", invited.user.id);
  expect(await isOffered(byAdmin, invited)).toBe(true);
});

test("only those who may approve a card are told of it, and named on it", async () => {
  const [invited, invitee] = [await invitedBy(admin, "manager"), await invitedBy(admin, "admin")];
  async function approversOf(proposer) {
    const card = await largeCardBy(proposer);
    const { approvers } = await ok(proposer.get(`proposals/${card.id}`));
    const audience = audienceOf([], whoMayApprove(await findProposal(services.db, card.id)));
    const told = (await colleagues(services.db)).filter((person) => concerns(audience, person));
    expect(told.map(({ id }) => id)).toEqual(approvers.map(({ id }) => id));
    return approvers.map(({ id }) => id);
  }
  const ofAdmin = await approversOf(admin);
  expect(ofAdmin).toContain(world.manager.user.id);
  expect(ofAdmin).not.toContain(invited.user.id);
  expect(await approversOf(invitee)).not.toContain(admin.user.id);
});

test("with mail, only its owner gets the link; if mail is down, its maker does, on record", async () => {
  const mail = await startMailServer();
  const channels = { mail: mail.asChannel({ events: ["quote.expiring"] }) };
  const workspace = {
    ...world.workspace,
    services: { ...services, notifications: notificationsConfig.parse({ channels }) },
  };
  const { url, stop } = await serveWorkspace(workspace, { host: "127.0.0.1", port: 0 });
  onTestFinished(stop);
  const invite = (email) =>
    ok(
      caller(url, admin.headers).post(
        "invitations",
        { email, role: "manager" },
        { origin: "http://other.invalid" },
      ),
    );

  const mailed = await invite("owner@example.com");
  expect([mailed.isMailed, mailed.link.includes("#")]).toEqual([true, false]);
  expect(mail.recipientsOf("Set your password")).toEqual(["owner@example.com"]);
  const [link] = /http\S+/.exec(mail.mails.find(({ subject }) => subject.startsWith("Set")).text);
  expect(link.split("#")[0]).toBe(`${url}/join`);
  expect(await refusalOf(admin, await follow(link))).toBeNull();

  const proxied = caller(url, { ...admin.headers, "x-forwarded-for": "192.0.2.1" });
  const newcomer = { email: "far@example.com", role: "viewer" };
  expect(await ok(proxied.post("invitations", newcomer))).toMatchObject({
    isMailed: false,
    mailFault: expect.stringContaining("SCX_PUBLIC_URL"),
  });

  await mail.goDown();
  const handed = await invite("later@example.com");
  expect(handed).toMatchObject({ isMailed: false, mailFault: expect.any(String) });
  expect(await refusalOf(admin, await follow(handed.link))).toBe("second_person_required");
});

test("a workspace in use prints no link for a first admin, though no admin has a password", async () => {
  await world.lateShipment();
  await sql`delete from passwords`.execute(services.db);
  expect(await firstAdminLink(services)).toBeNull();
});

test("an upgrade keeps a session that was open", async () => {
  const { db, close } = await openTarget();
  onTestFinished(close);
  const earlier = Object.entries(thisRelease.migrations).filter(([name]) => name < "021");
  await migrate(db, { ...thisRelease, migrations: Object.fromEntries(earlier) });
  await sql`
    insert into cookie_secret (secret) values ('abc');
    insert into users (id, email, name, role) values ('ana', 'ana', 'Ana', 'viewer');
    insert into auth_sessions values ('1', 'ana', 'token', 'infinity', '', '', now(), now())
  `.execute(db);
  await migrate(db);

  const access = await openAccess({ db, clock: world.clock });
  const cookie = "scx-ba7816bf.session_token=token.signature%3D";
  expect(await callerOfCookie(access, cookie)).toMatchObject({ id: "ana" });
});

test("an upgrade finds in the journal who was handed each account's latest link", async () => {
  const { db, close } = await openTarget();
  onTestFinished(close);
  const earlier = Object.entries(thisRelease.migrations).filter(([name]) => name < "017");
  await migrate(db, { ...thisRelease, migrations: Object.fromEntries(earlier) });

  const makers = {
    invited: ["boss", "invited"],
    reset: ["system", "boss"],
    freed: ["boss", "system"],
  };
  for (const [userId, ids] of Object.entries(makers)) {
    await sql`insert into users (id, email, name, role) values (${userId}, ${userId}, '', 'admin')`.execute(
      db,
    );
    const entry = {
      stream: "access",
      at: world.clock.read(),
      actorId: userId,
      type: "invitation.accepted",
    };
    const entries = ids.map((createdBy) => ({
      ...entry,
      data: { userId, invitation: { createdBy } },
    }));
    await db.transaction().execute((tx) => appendToJournal(tx, entries));
  }
  await migrate(db);

  const actors = await Promise.all(Object.keys(makers).map((id) => findActor(db, id)));
  expect(actors.map(({ accessIssuers }) => accessIssuers)).toEqual([
    [{ id: "boss", how: "first_team" }],
    [{ id: "boss", how: "reset" }],
    undefined,
  ]);
});
