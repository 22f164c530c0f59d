import { sql } from "kysely";
import { afterAll, expect, test } from "vitest";
import { readShipmentContext } from "../../src/desk/context.ts";
import { situationOf } from "../../src/desk/situation.ts";
import { ruleSets } from "../../src/evidence/verify/rule-sets.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, day } = world;

const amend = ({ caseId, option }, what, body = {}) =>
  operator.post(`cases/${caseId}/options/${option.id}/${what}`, { ...body, reason: "A slip." });
const findingsOn = async (caseId) => findingsIn(verifyBundle(await download(world, caseId)));

test("a withdrawn quote leaves every list, and its card is void", async () => {
  const story = await world.cardFor("manual", { provider: "Mistaken Air" });
  expect(await ok(amend(story, "withdrawal"))).toMatchObject({
    options: [],
    stage: "needs_quotes",
    proposals: [{ status: "superseded" }],
  });
  expect((await world.decide(story.card, "approve")).body.code).toBe("quote_withdrawn");
  expect((await amend(story, "correction", { cost: usd(1) })).body.code).toBe("quote_withdrawn");
  expect((await ok(operator.get("providers"))).items).toEqual([]);
  expect(await findingsOn(story.caseId)).toEqual([]);

  const rewrite = sql`update options set record = jsonb_set(record, '{mode}', '"sea"')`;
  await expect(rewrite.execute(world.services.db)).rejects.toThrow("append-only");
});

test("a corrected price needs an approval of its own, within the approver's limit", async () => {
  const story = await world.cardFor("manual", { provider: "Exmaple Air", cost: usd(620) });
  const right = { provider: "Example Air", cost: usd(6200) };
  const { id } = await ok(amend(story, "correction", right));
  expect((await world.readCase(story.caseId)).options).toMatchObject([{ id, ...right }]);
  expect((await world.decide(story.card, "approve")).body.code).toBe("quote_withdrawn");

  const card = await world.propose(story.caseId, id);
  expect((await world.decide(card, "approve")).body.code).toBe("above_approver_limit");
  await ok(world.decide(card, "approve", world.manager));
  const booked = { ...story, option: { id } };
  expect((await amend(booked, "correction", { cost: usd(1) })).body.code).toBe("already_booked");
  expect(await findingsOn(story.caseId)).toEqual([]);
});

test("a corrected split still verifies", async () => {
  const { caseId } = await world.lateShipment();
  const rated = {
    connector: "manual",
    mode: "air",
    eta: day(5),
    rate: { per: "unit", price: usd(5) },
  };
  const option = await ok(operator.post(`cases/${caseId}/splits`, rated));
  await ok(amend({ caseId, option }, "correction", { cost: usd(1250) }));
  expect(await findingsOn(caseId)).toEqual([]);
});

test("a quote that comes again under its number replaces the earlier one", async () => {
  const named = { provider: "Example Air", quoteId: "Q-77" };
  const { caseId, card, option } = await world.cardFor("manual", named);
  expect((await world.quote(caseId, "manual", named)).id).toBe(option.id);
  await world.quote(caseId, "manual", { ...named, provider: "Other Air", cost: usd(4900) });

  const again = await world.quote(caseId, "manual", {
    provider: "EXAMPLE AIR",
    quoteId: "q 77",
    cost: usd(4500),
  });
  const { options, recommendation } = await world.readCase(caseId);
  expect(options.map(({ eligible }) => eligible)).toEqual([false, true, true]);
  expect(recommendation.optionId).toBe(again.id);
  expect((await world.decide(card, "approve")).body.code).toBe("quote_superseded");
});

test.each([
  ["has expired", { expiresAt: day(-1) }, "expired"],
  ["lands in the past", { eta: day(-1) }, "already passed"],
  ["costs nothing", { cost: usd(0) }, "costs nothing"],
])("a quote that %s is not recommended", async (_, terms, why) => {
  const { caseId } = await world.lateShipment();
  await world.quote(caseId, "manual", { cost: usd(100), ...terms });
  expect((await world.readCase(caseId)).recommendation.action).toBe("wait");

  const sound = await world.quote(caseId, "manual", { eta: day(0) });
  expect(await world.readCase(caseId)).toMatchObject({
    recommendation: { optionId: sound.id },
    options: [{ lostBecause: expect.stringContaining(why) }, { lostBecause: null }],
  });
});

test("the first rules, which old decisions are checked by, still recommend a free quote", async () => {
  const { caseId } = await world.lateShipment();
  const { id } = await world.quote(caseId, "manual", { cost: usd(0) });
  const situation = situationOf(
    await readShipmentContext(world.services, { kind: "case", id: caseId }),
    caseId,
    0,
  );
  expect(ruleSets.get("scx-rules/1").assess(situation).recommendation.optionId).toBe(id);
});

test("a carrier's new price under the same number and version replaces its old one", async () => {
  const carrier = await world.addCarrier({ quotes: true });
  const { caseId } = await world.lateShipment();
  const offer = { quoteId: "C-1", quoteVersion: 1, mode: "air", eta: day(5), units: 240 };
  for (const dollars of [4200, 4500]) {
    carrier.nextOrders(fates.answered(200, { quotes: [{ ...offer, cost: usd(dollars) }] }));
    await ok(operator.post(`cases/${caseId}/quotes`, { connectors: [carrier.name] }));
  }
  expect((await world.readCase(caseId)).options).toMatchObject([{ cost: usd(4500) }]);
  expect(await findingsOn(caseId)).toEqual([]);
});

const standingOn = async (caseId) =>
  (await world.readCase(caseId)).options.filter((each) => each.eligible).map(({ cost }) => cost);

test.each([[[1, 1, 1]], [[1, 1, 1, 2]], [[undefined, undefined, undefined, 2]]])(
  "of a quote that is typed under the versions %j, the last terms stand",
  async (versions) => {
    const { caseId } = await world.lateShipment();
    const given = [];
    for (const [at, quoteVersion] of versions.entries()) {
      const terms = { quoteId: "Q-8", quoteVersion, cost: usd(at % 2 ? 4500 : 4200) };
      const option = await world.quote(caseId, "manual", terms);
      expect((await world.quote(caseId, "manual", terms)).id).toBe(option.id);
      expect(await standingOn(caseId)).toEqual([terms.cost]);
      given.push(option.quoteVersion);
    }
    expect(given).toEqual(versions.map((_, at) => at + 1));
  },
);

test.each([
  ["goes back to its first price", [undefined, [4200]], [undefined, [4500]], [undefined, [4200]]],
  ["does so under one version", [1, [4200]], [1, [4500]], [1, [4200]]],
  ["gives an old version in between", [2, [4500]], [1, [4200]], [2, [4600]]],
  ["changes one of two offers", [1, [900, 500]], [1, [900, 500]], [1, [900, 450]]],
  ["does so with no version", [undefined, [900, 500]], [undefined, [900, 450]]],
])("a carrier's last answer stands where it %s", async (_, ...answers) => {
  const carrier = await world.addCarrier({ quotes: true });
  const { caseId } = await world.lateShipment();
  for (const [quoteVersion, prices] of answers) {
    const offer = { quoteId: "C-2", quoteVersion, mode: "air", eta: day(5), units: 240 };
    const quotes = prices.map((dollars) => ({ ...offer, cost: usd(dollars) }));
    carrier.nextOrders(fates.answered(200, { quotes }));
    await ok(operator.post(`cases/${caseId}/quotes`, { connectors: [carrier.name] }));
  }
  expect(await standingOn(caseId)).toEqual(answers.at(-1)[1].map(usd));
});
