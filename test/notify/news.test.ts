import { beforeEach, describe, expect, test } from "vitest";
import { warnOfExpiries } from "../../src/desk/notifications/announce.ts";
import { sendDigests } from "../../src/desk/notifications/digests.ts";
import { tellNews } from "../../src/desk/notifications/news.ts";
import { dayMs, hourMs, minuteMs, msBetween, plusMs } from "../../src/domain/time.ts";
import { importFile } from "../imports/support.ts";
import { airRate, lateVessel } from "../support/late-vessel.ts";
import { ok } from "../support/world.ts";
import { linesOf, openNewsDesk, titles } from "./news-support.ts";
import { startReceiver } from "./receivers.ts";

const { world, colleague, viewer, erp, choose, assign, late, configure, deliver, toldAfter } =
  await openNewsDesk();
const { services, clock, operator, manager, admin, day, url } = world;
const { db } = services;

describe("new and worse cases", () => {
  test("a vessel's shipments that come one by one are one message, and so is its next ETA", async () => {
    const vessel = await lateVessel(erp, day, { size: 39 });
    expect(await toldAfter(90_000)).toEqual([]);
    await vessel.add(40);
    expect(await toldAfter(90_000)).toEqual([]);

    const opened = await toldAfter(30_000);
    const title = `40 new cases: ${vessel.incident}`;
    expect(titles(opened)).toEqual(
      ["admin", "colleague", "operator"].map((to) => `${to}: ${title}`),
    );
    expect(linesOf(opened[0])).toEqual([
      expect.stringContaining(
        `40 cases | Aboard ${vessel.incident}, 4,000 units at risk. First is `,
      ),
    ]);
    expect(opened[0].link.url).toBe(`${url}/?incident=${vessel.incident.replaceAll(" ", "+")}`);
    expect(opened[0].switchOff.url).toBe(`${url}/account#notifications`);

    await assign(admin, vessel.caseIds.slice(0, 5), manager);
    expect(titles(await toldAfter())).toEqual([
      `manager: 5 cases assigned to you: ${vessel.incident}`,
    ]);

    await ok(
      operator.post("incident/eta", { incident: vessel.incident, port: "Rotterdam", eta: day(24) }),
    );
    expect(titles(await toldAfter())).toEqual([
      `admin: 40 cases got worse: ${vessel.incident}`,
      `colleague: 40 cases got worse: ${vessel.incident}`,
      `manager: 5 cases got worse: ${vessel.incident}`,
    ]);
    expect(await toldAfter(hourMs)).toEqual([]);
  });

  test("an import is one short message, and one that is undone in time is none", async () => {
    const sheet = (tag, count) =>
      Array.from({ length: count }, (_, n) => `${tag}-${n},10,${day(10)},${day(20)}\n`).join("");
    const header = "reference,units,promisedBy,eta\n";
    await importFile(operator, header + sheet("IN", 120));
    expect((await db.selectFrom("news").selectAll().execute()).length).toBeLessThan(3);

    const messages = await toldAfter();
    expect(titles(messages)).toEqual(["admin: 120 new cases", "colleague: 120 new cases"]);
    expect(linesOf(messages[0]).slice(10)).toEqual(["110 more cases | "]);

    const { id } = await importFile(operator, header + sheet("OUT", 3), { feed: "Another" });
    await ok(operator.post(`imports/${id}/undo`, { reason: "The wrong file." }));
    expect(await toldAfter()).toEqual([]);
  });

  test("news that never stops still goes after ten minutes", async () => {
    for (let minute = 0; minute < 9; minute += 1) {
      await late(admin, `DRIP-${minute}`);
      expect(await toldAfter(minuteMs)).toEqual([]);
    }
    await late(admin, "DRIP-9");
    expect(titles(await toldAfter(minuteMs))).toEqual([
      "colleague: 10 new cases",
      "operator: 10 new cases",
    ]);
  });

  test("a line is in its reader's zone, and a better ETA is no news", async () => {
    services.timeZone = "Africa/Lagos";
    await choose(colleague, { timeZone: "America/Bogota" });
    const caseId = await late(operator, "ZONED", { timeZone: "UTC" });
    const [ours, theirs] = await toldAfter();
    const start = `${caseId} | ZONED for Harbour Tools, 10 days late, 240 units at risk. Promise to the customer runs out`;
    expect(linesOf(ours)[0]).toContain(`${start} ${day(11)} 00:59 (Africa/Lagos). Next: `);
    expect(linesOf(theirs)[0]).toContain(`${start} ${day(10)} 18:59 (America/Bogota). Next: `);
    expect(ours.link).toEqual({ label: "Open the case", url: `${url}/cases/${caseId}` });

    await late(erp, "ZONED", { timeZone: "UTC", eta: day(15) });
    expect(await toldAfter()).toEqual([]);
  });

  test("nobody is told who has switched it off, is disabled or is held, even while it waits", async () => {
    await choose(viewer, { cases: "all" });
    await choose(manager, { cases: "all" });
    await late(erp, "WHO");
    await ok(admin.put(`users/${colleague.user.id}/disabled`, { disabled: true }));
    await db
      .updateTable("users")
      .set({ is_held: true })
      .where("id", "=", manager.user.id)
      .execute();
    clock.advance(2 * minuteMs);
    await tellNews(services);
    await choose(operator, { cases: "none" });
    expect((await deliver()).map(({ to }) => to)).toEqual(["admin", "viewer"]);
  });

  test("with nobody to hear it, none is kept", async () => {
    configure({}, { toPeopleConcerned: false, to: ["desk@example.com"] });
    await late(erp, "UNHEARD");
    expect(await db.selectFrom("news").selectAll().execute()).toEqual([]);
  });
});

describe("a person's own work", () => {
  beforeEach(async () => {
    for (const who of [operator, colleague, admin]) await choose(who, { cases: "none" });
  });

  test("a card goes to those who want it and not to its proposer, who hears the decision", async () => {
    await choose(admin, { approvals: false });
    await choose(manager, { timeZone: "Asia/Tokyo" });
    const { card, caseId } = await world.cardFor("manual");
    const asked = await deliver();
    expect(asked.map(({ to }) => to)).toEqual(["colleague", "manager"]);
    expect(asked[1].summary).toContain(`${day(3)} 08:59 (Asia/Tokyo)`);
    expect(asked[1].switchOff.url).toBe(`${url}/account#notifications`);

    const denial = { decision: "deny", digest: card.digest, reason: "Too dear." };
    await ok(manager.post(`proposals/${card.id}/decision`, denial));
    const told = await toldAfter();
    expect(titles(told)).toEqual([`operator: 1 card denied: ${caseId}`]);
    expect(linesOf(told[0])[0]).toContain('Denied by Test manager: "Too dear." S-');

    await ok(world.decide((await world.cardFor("manual")).card, "approve"));
    expect((await toldAfter()).filter(({ to }) => to === "operator")).toEqual([]);
  });

  test("taking a case, or being given one that is then passed on, is no news", async () => {
    const [taken, passed] = [await late(erp, "TAKEN"), await late(erp, "PASSED")];
    await assign(operator, [taken], operator);
    await assign(admin, [passed], operator);
    await assign(admin, [passed], colleague);
    expect(titles(await toldAfter())).toEqual([`colleague: 1 case assigned to you: ${passed}`]);
  });

  test("a reply goes to whoever asked and to the owner, and an out-of-office to nobody", async () => {
    const desk = await world.startDesk();
    const { caseId, forwarder } = await world.asked();
    await assign(colleague, [caseId], colleague);
    const [request] = desk.mailsTo(forwarder);
    await desk.answer(request, "I am away.", { "Auto-Submitted": "auto-replied" });
    expect(await toldAfter()).toEqual([]);

    await desk.answer(request, world.allIn("1,800.00"));
    const told = await toldAfter();
    const title = `A quote or reply on 1 case: ${caseId}`;
    expect(titles(told)).toEqual([`colleague: ${title}`, `operator: ${title}`]);
    expect(linesOf(told[0])[0]).toContain("A quote from Northwind Air.");

    await world.quote(caseId, "manual");
    expect(titles(await toldAfter())).toEqual([`colleague: ${title}`]);
  });

  test("one reply to a vessel's request, and one rate's expiry, are each one line", async () => {
    const desk = await world.startDesk();
    const { incident, caseIds } = await lateVessel(operator, day, { size: 4 });
    const forwarder = await world.addForwarder();
    const body = { incident, forwarderIds: [forwarder.id] };
    const { items } = await ok(operator.post("incident/quote-requests", body));
    await world.deliver();
    await desk.answer(desk.mailsTo(forwarder)[0], world.allIn("9,000.00"));
    const [reply, ...others] = await toldAfter();
    expect([reply.to, linesOf(reply).length, others]).toEqual(["operator", 1, []]);
    expect(reply.link.url).toBe(`${url}/incident?request=${items[0].id}`);

    configure({}, { to: ["desk@example.com"] });
    await choose(admin, { deadlines: false });
    const expiresAt = plusMs(clock.read(), hourMs);
    await ok(operator.post("shared-quotes", airRate(day, { caseIds, expiresAt })));
    await Promise.all([warnOfExpiries(services), warnOfExpiries(services)]);
    const warnings = await toldAfter();
    expect(warnings.filter(({ to }) => to === "desk@example.com")).toHaveLength(4);
    expect(titles(warnings.filter(({ to }) => to !== "desk@example.com"))).toEqual(
      ["colleague", "manager", "operator"].map(
        (to) => `${to}: A deadline is near on 4 cases: ${incident}`,
      ),
    );
    await warnOfExpiries(services);
    expect(await toldAfter()).toEqual([]);
  });

  test("free time is told once to the desk, and a claim's notice to its owner", async () => {
    const containers = [{ number: "TSTU1234565", dischargedAt: day(-1), lastFreeDay: day(2) }];
    const lines = [{ units: 10, promisedBy: day(300) }];
    await late(erp, "BOX", { timeZone: "UTC", eta: day(5), lines, containers });
    const told = await toldAfter();
    expect(told.map(({ to }) => to)).toEqual(["admin", "colleague", "manager", "operator"]);
    expect(linesOf(told[0])[0]).toContain(
      `Free time ends ${day(2)} 23:59 UTC. Next: Get the container`,
    );

    const delivery = { mode: "sea", timeZone: "UTC", eta: day(-1), deliveredAt: day(-1) };
    await late(erp, "DENTED", delivery);
    const { caseId } = await ok(operator.post("shipments/DENTED/reports", { exception: "damage" }));
    await assign(colleague, [caseId], colleague);
    const claim = await toldAfter();
    expect(titles(claim)).toEqual([`colleague: A deadline is near on 1 case: ${caseId}`]);
    expect(linesOf(claim[0])[0]).toContain(`Time for the notice ends ${day(2)} 23:59 UTC`);

    clock.advance(dayMs);
    expect(await toldAfter()).toEqual([]);
  });

  test("an owner is told an hour before their step is due, and again if it is moved", async () => {
    const caseId = await late(erp, "STEP");
    await assign(operator, [caseId], operator);
    const { key, dueAt } = (await world.readCase(caseId)).nextStep;
    expect(await toldAfter(msBetween(clock.read(), dueAt) - hourMs - 1)).toEqual([]);
    expect(await toldAfter(1)).toEqual([]);
    const told = await toldAfter();
    expect(titles(told)).toEqual([`operator: A deadline is near on 1 case: ${caseId}`]);
    expect(linesOf(told[0])[0]).toContain(
      `Due ${dueAt.slice(0, 16).replace("T", " ")} UTC. Next: `,
    );

    await ok(
      operator.put(`cases/${caseId}/next-step`, { key, dueAt: plusMs(clock.read(), 3 * hourMs) }),
    );
    expect(await toldAfter(2 * hourMs)).toEqual([]);
    expect(await toldAfter()).toHaveLength(1);
  });
});

test("a channel gets the news that it names, and one that names none gets none", async () => {
  const [hook, chat, old] = [await startReceiver(), await startReceiver(), await startReceiver()];
  configure({
    hook: hook.asWebhook({ events: ["case.at_risk", "digest.daily"] }),
    chat: chat.asSlack({ events: ["case.assigned"] }),
    old: old.asWebhook(),
  });
  await sendDigests(services, async () => []);
  const caseId = await late(operator, "<!channel> *S*");
  await assign(operator, [caseId], operator);
  await toldAfter();
  clock.advance(22 * hourMs);
  await sendDigests(services, async () => []);
  await deliver();

  expect(hook.events()).toMatchObject([
    {
      type: "case.at_risk",
      data: { caseCount: 1, caseIds: [caseId], url: `${url}/cases/${caseId}` },
    },
    { type: "digest.daily", data: { caseIds: [caseId] } },
  ]);
  expect(old.requests).toEqual([]);
  expect(chat.requests).toHaveLength(1);
  const { blocks } = JSON.parse(chat.requests[0].body);
  expect(blocks.map(({ type }) => type)).toEqual(["header", "section", "rich_text", "section"]);
  expect(blocks[2].elements[1].elements[0].elements).toEqual([
    { type: "link", url: `${url}/cases/${caseId}`, text: caseId },
    { type: "text", text: expect.stringContaining("To Test operator. <!channel> *S* for") },
  ]);
  expect(blocks[3].text.text).toContain(`<${url}/settings#notifications|`);
  expect((await ok(admin.get("notifications"))).items.at(-1)).toMatchObject({ caseId });
});

test("choices follow the role until they are changed, and the answer says why nothing is sent", async () => {
  const read = (who) => ok(who.get("me/notifications"));
  expect(await read(viewer)).toMatchObject({
    choices: { cases: "none", digest: false, approvals: false },
    subjects: [],
    nextDigestAt: null,
  });
  expect(await choose(manager, { digestHour: 6, timeZone: "Asia/Tokyo" })).toMatchObject({
    choices: { cases: "mine", digest: true, digestHour: 6 },
    nextDigestAt: `${day(0)}T21:00:00.000Z`,
    mail: "on",
  });

  const faults = [{ digestHour: 24 }, { digestDays: [] }, { timeZone: "Mars" }, { digests: true }];
  for (const body of faults) {
    expect((await manager.send("PATCH", "me/notifications", body)).status).toBe(422);
  }
  expect((await erp.send("PATCH", "me/notifications", { cases: "all" })).body.code).toBe(
    "not_a_person",
  );

  configure({}, { events: ["booking.unknown"] });
  expect((await read(manager)).subjects).not.toContain("approvals");
  configure({}, { toPeopleConcerned: false });
  expect((await read(manager)).mail).toBe("not_to_colleagues");
  services.notifications = undefined;
  expect(await read(manager)).toMatchObject({ mail: "no_mailbox", admins: ["Test admin"] });
});

test("an approved order that is stopped before it is sent is told to who proposed, approved and owns it", async () => {
  const carrier = await world.addCarrier();
  const { caseId, body } = await world.lateShipment();
  const card = await world.propose(caseId, (await world.quote(caseId, carrier.name)).id);
  await ok(
    manager.post(`proposals/${card.id}/decision`, { decision: "approve", digest: card.digest }),
  );
  await assign(colleague, [caseId], colleague);
  await ok(erp.post("shipments", { ...body, eta: day(25) }));
  await world.work();
  expect(carrier.ledger.bookings).toEqual([]);

  const isStop = (line) => line.includes("was stopped, and nothing was sent");
  const told = (await toldAfter()).filter(
    (message) => message.lists && linesOf(message).some(isStop),
  );
  expect(titles(told)).toEqual([
    expect.stringMatching(/^colleague: .*1 order stopped/),
    `manager: 1 order stopped: ${caseId}`,
    expect.stringMatching(/^operator: 1 order stopped and 1 card approved/),
  ]);

  await ok(erp.post("shipments", { ...body, eta: day(26) }));
  expect((await toldAfter()).flatMap(linesOf).filter(isStop)).toEqual([]);
});
