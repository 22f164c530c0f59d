import { sql } from "kysely";
import { afterAll, beforeEach } from "vitest";
import { deliverDue } from "../../src/desk/notifications/deliver.ts";
import { gatherDeadlines, tellNews } from "../../src/desk/notifications/news.ts";
import { refreshQueue } from "../../src/desk/queue/relist.ts";
import { dayMs, minuteMs, msBetween } from "../../src/domain/time.ts";
import { notificationsConfig } from "../../src/settings/config/notifications.ts";
import { openMailWorld } from "../mail/desk-support.ts";
import { ok } from "../support/world.ts";

export const titles = (messages) => messages.map(({ to, title }) => `${to}: ${title}`);
export const linesOf = ({ lists }) =>
  lists.flatMap(({ lines }) => lines.map(({ label, text }) => `${label} | ${text}`));

/** A desk of six whose mail is noted, and that starts each test of the file afresh. */
export async function openNewsDesk() {
  const world = await openMailWorld();
  afterAll(() => world.close());
  const { services, clock, operator, manager, admin, day } = world;
  const { db } = services;
  const [colleague, viewer, erp] = [
    await world.person("operator"),
    await world.person("viewer"),
    await world.person("integration"),
  ];
  const people = { operator, manager, admin, colleague, viewer, erp };

  const nameAt = (address) =>
    Object.keys(people).find((name) => people[name].user.email === address) ?? address;
  const choose = (who, changes) => ok(who.send("PATCH", "me/notifications", changes));
  const assign = (who, caseIds, { user }) =>
    ok(who.post("cases/assignments", { cases: caseIds.map((id) => ({ id })), ownerId: user.id }));
  const late = async (who, reference, fields = {}) => {
    const lines = [{ units: 240, promisedBy: day(10), customer: "Harbour Tools" }];
    return (await ok(who.post("shipments", { reference, eta: day(20), lines, ...fields })))
      .openCaseId;
  };

  let sent = [];

  /** The desk's mailbox only notes what it is given. The browser's test has a real mail server. */
  function configure(others = {}, settings = {}) {
    const account = { type: "email", host: "127.0.0.1", from: "scx@example.com" };
    const mail = { ...account, toPeopleConcerned: true, ...settings };
    services.notifications = notificationsConfig.parse({ channels: { mail, ...others } });
    services.notifications.channels[0].send = async (message, recipient) => {
      sent.push({ to: nameAt(recipient), ...message });
      return null;
    };
  }

  async function deliver() {
    for (const channel of services.notifications.channels) await deliverDue(services, channel);
    return sent.splice(0).sort((a, b) => a.to.localeCompare(b.to));
  }

  /** Lets time pass, and has two servers do their work at once. */
  async function toldAfter(ms = 2 * minuteMs) {
    while ((await refreshQueue(services)) > 0);
    await Promise.all([gatherDeadlines(services), gatherDeadlines(services)]);
    clock.advance(ms);
    await Promise.all([tellNews(services), tellNews(services)]);
    return deliver();
  }

  // Each test starts on a Monday at 09:00 UTC, with an empty queue.
  beforeEach(async () => {
    clock.advance(7 * dayMs - (msBetween("2027-01-04T09:00:00.000Z", clock.read()) % (7 * dayMs)));
    // An order that the last test left waiting would otherwise be stopped in this one.
    await world.work();
    await sql`truncate queue, news, digests, outbox`.execute(db);
    await sql`update users set notification_choices = '{}', disabled = false, is_held = false`.execute(
      db,
    );
    services.timeZone = "UTC";
    sent = [];
    configure();
  });

  return { world, colleague, viewer, erp, choose, assign, late, configure, deliver, toldAfter };
}
