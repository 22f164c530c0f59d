import { afterAll, expect, test } from "vitest";
import { dayMs } from "../../src/domain/time.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, admin } = world;

const takeOver = ({ id, digest }) => manager.post(`proposals/${id}/takeover`, { digest });
const statusesOn = async ({ caseId }) =>
  (await world.readCase(caseId)).proposals.map(({ status }) => status);

test("taking a card over denies it and proposes the same, once however often it is asked", async () => {
  const story = await world.cardFor("manual", { cost: usd(8000) });
  const answers = await Promise.all([takeOver(story.card), takeOver(story.card)]);
  const [card, again] = answers.toSorted((a, b) => a.status - b.status).map(({ body }) => body);
  expect(again.code).toBe("not_to_take_over");
  expect(card).toMatchObject({ action: story.card.action, proposed: { by: { role: "manager" } } });
  expect(await statusesOn(story)).toEqual(["denied", "ready_for_human_approval"]);
  expect(findingsIn(verifyBundle(await download(world, story.caseId), []))).toEqual([]);
});

test("a card that cannot be proposed again is not denied either", async () => {
  const story = await world.cardFor("manual", { cost: usd(8000) });
  world.clock.advance(4 * dayMs);
  expect((await takeOver(story.card)).body.code).toBe("quote_expired");
  expect(await statusesOn(story)).toEqual(["expired"]);
});

test("a leaver's unfinished cases go to the one who is named, and a wrong name changes nothing", async () => {
  const { user: leaver } = await world.person("operator");
  const [open, resolved] = [await world.lateShipment(), await world.approved("manual")];
  await ok(operator.post(`bookings/${resolved.bookingId}/take`));
  const answer = { answer: "confirmed", bookingReference: "AWB-1" };
  await ok(operator.post(`bookings/${resolved.bookingId}/answer`, answer));
  const cases = [open, resolved].map(({ caseId }) => ({ id: caseId }));
  await ok(operator.post("cases/assignments", { cases, ownerId: leaver.id }));
  expect(await ok(admin.get(`users/${leaver.id}/cases`))).toEqual({ total: 2 });

  const disable = (ownerId) =>
    admin.put(`users/${leaver.id}/disabled`, { disabled: true, ownerId });
  for (const wrong of [leaver.id, (await world.person("viewer")).user.id]) {
    expect((await disable(wrong)).body.code).toBe("not_an_owner");
  }
  const staying = await admin.put(`users/${leaver.id}/role`, {
    role: "manager",
    ownerId: admin.user.id,
  });
  expect(staying.body.code).toBe("not_leaving");
  const { items } = await ok(admin.get("users"));
  expect(items.find(({ id }) => id === leaver.id).disabled).toBe(false);

  await ok(disable(manager.user.id));
  for (const { id } of cases) expect((await world.readCase(id)).owner.id).toBe(manager.user.id);
});
