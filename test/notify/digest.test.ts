import { expect, test } from "vitest";
import { sendDigests } from "../../src/desk/notifications/digests.ts";
import { refreshQueue } from "../../src/desk/queue/relist.ts";
import { dayMs, hourMs } from "../../src/domain/time.ts";
import { ok } from "../support/world.ts";
import { linesOf, openNewsDesk, titles } from "./news-support.ts";

const { world, colleague, erp, choose, assign, late, deliver } = await openNewsDesk();
const { services, clock, operator, manager, admin, day } = world;
const { db } = services;

const broken = { page: "Tracking", name: "EDI", failure: "It is gone.", lastWorkedAt: null };

async function digestsAfter(hours: number, stoppages = []) {
  await db.deleteFrom("news").execute();
  clock.advance(hours * hourMs);
  while ((await refreshQueue(services)) > 0);
  const send = () => sendDigests(services, async () => stoppages);
  await Promise.all([send(), send()]);
  return (await deliver()).filter(({ notice }) => notice.event === "digest.daily");
}

test("comes once at each person's hour, and leads with what is lost soonest", async () => {
  await choose(colleague, { timeZone: "America/Bogota", digestHour: 8 });
  await late(erp, "LATER");
  const soon = await late(erp, "SOON", { lines: [{ units: 5, promisedBy: day(3) }] });
  await assign(operator, [soon], operator);
  const { caseId } = await world.lateShipment();
  await world.propose(
    caseId,
    (
      await world.quote(caseId, "manual", {
        expiresAt: day(6),
        cost: { amount: "7000.00", currency: "USD" },
      })
    ).id,
  );
  expect(await digestsAfter(0)).toEqual([]);

  const [early, ...others] = await digestsAfter(4);
  expect([early.to, others]).toEqual(["colleague", []]);
  expect(early.title).toMatch(/^Monday \d+ \w+: 2 cases to work on$/);
  expect(early.summary).toContain("08:00 (America/Bogota)");

  const digests = await digestsAfter(18, [broken]);
  expect(titles(digests).map((title) => title.replace(/Tuesday [^:]+: /, ""))).toEqual([
    "admin: 3 cases to work on, 1 card for you to approve, 1 thing not working",
    "manager: 3 cases to work on, 1 card for you to approve",
    "operator: 3 cases to work on",
  ]);
  expect(linesOf(digests[0])[0]).toContain(`${soon} | SOON`);
  expect(linesOf(digests[0]).at(-1)).toBe("Settings, Tracking | EDI: It is gone.");
  expect(await digestsAfter(1)).toEqual([]);
});

test("is not sent with nothing to say, on other days, or long after an outage", async () => {
  await digestsAfter(0);
  expect(await digestsAfter(22)).toEqual([]);
  expect((await digestsAfter(24, [broken])).map(({ to }) => to)).toEqual(["admin"]);

  await late(erp, "OUTAGE");
  for (const who of [colleague, manager]) await choose(who, { digest: false });
  await choose(admin, { digestDays: [6] });
  await digestsAfter(0);
  expect(await digestsAfter(24 + 13)).toEqual([]);
  expect((await digestsAfter(11 + 2)).map(({ to }) => to)).toEqual(["operator"]);
  expect((await digestsAfter(22)).map(({ to }) => to)).toEqual(["admin"]);
});

test("follows the workspace to another zone", async () => {
  await late(erp, "MOVED");
  await digestsAfter(0);
  services.timeZone = "America/Bogota";
  await digestsAfter(0);
  expect(await digestsAfter(4)).toHaveLength(4);
  expect(await digestsAfter(18)).toEqual([]);
});

test.each([
  ["is disabled", ({ id }) => admin.put(`users/${id}/disabled`, { disabled: true })],
  ["becomes a viewer", ({ id }) => admin.put(`users/${id}/role`, { role: "viewer" })],
])("the case of an owner who %s is the whole desk's again", async (how, leave) => {
  const leaver = await world.person("operator");
  const caseId = await late(erp, `S-${how}`);
  await assign(admin, [caseId], leaver);
  const unowned = async () =>
    (await ok(operator.get("cases?owner=none"))).items.map(({ id }) => id);
  async function nextDigest() {
    await sendDigests(services, async () => []);
    clock.advance(dayMs);
    await sendDigests(services, async () => []);
    return (await deliver()).filter(({ to }) => to === "operator").flatMap(linesOf);
  }
  expect([await unowned(), await nextDigest()]).toEqual([[], []]);

  await ok(leave(leaver.user));
  expect(await unowned()).toEqual([caseId]);
  expect(await nextDigest()).toEqual([expect.stringContaining(caseId)]);
});
