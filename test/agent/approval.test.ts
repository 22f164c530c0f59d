import { describe, expect, test } from "vitest";
import { factsIn } from "../../scripts/agent-double/facts.ts";
import { referenceScript } from "../../scripts/agent-double/reference.ts";
import { fates } from "../support/carrier.ts";
import { ok, usd } from "../support/world.ts";
import {
  allowToTheEnd,
  codeOf,
  decideCard,
  hasCard,
  isAtRest,
  recoveryCall,
  send,
  shareAgentWorld,
} from "./support.ts";

const bench = await shareAgentWorld();
const { world, operator, double, sessionOf } = bench;

const doors = {
  "the panel": (run, decision) => decideCard(operator, run, decision),
  "the card's own page": async (run, decision) =>
    world.decide(await ok(operator.get(`proposals/${run.cards[0].proposalId}`)), decision),
};

describe.each(Object.keys(doors))("through %s", (door) => {
  test("an approval is committed before the service hears of it, and books once", async () => {
    const story = await bench.newCase();
    const run = await bench.play(story);
    const statusWhenConfirmed = [];
    double.afterEvent = async ({ tool_use_id }) => {
      if (tool_use_id !== run.cards[0].eventId) return;
      statusWhenConfirmed.push((await world.readCase(story.caseId)).proposals[0].status);
    };
    await ok(doors[door](run, "approve"));
    await ok(doors[door](run, "approve"));

    const call = recoveryCall(await bench.when(run, (each) => recoveryCall(each).result));
    expect(call).toMatchObject({
      state: "done",
      ruling: expect.stringMatching(/^Test operator approved/),
    });
    expect(statusWhenConfirmed).toEqual(["approved"]);
    const { status, bookings } = await world.readCase(story.caseId);
    expect(status).toBe("resolved");
    const { user } = world.operator;
    expect(bookings[0].authorization).toMatchObject({
      proposer: { id: user.id },
      approver: { id: user.id },
    });
    expect(call.result).toContain(story.carrier.ledger.bookings[0].bookingReference);
    expect(story.carrier.orders()).toHaveLength(1);
  });

  test("a denial changes nothing, and is final", async () => {
    const story = await bench.newCase();
    const run = await bench.play(story);
    await ok(doors[door](run, "deny"));
    expect((await doors[door](run, "approve")).status).toBe(409);

    const rested = await bench.when(run, isAtRest);
    expect(rested.cards).toEqual([]);
    expect(recoveryCall(rested).state).toBe("denied");
    expect(await world.readCase(story.caseId)).toMatchObject({
      status: "detected",
      version: 1,
      bookings: [],
    });
    expect(story.carrier.requests).toEqual([]);
  });
});

test("whoever started the run is the proposer, so above the limit they cannot approve", async () => {
  const story = await bench.newCase({}, { cost: usd(7000) });
  const [manager, admin] = [await bench.as(world.manager.user), await bench.as(world.admin.user)];
  const run = await bench.play(story, referenceScript, manager);

  expect(await codeOf(decideCard(operator, run, "approve"))).toBe("above_approver_limit");
  expect(await codeOf(decideCard(manager, run, "approve"))).toBe("second_person_required");
  expect(sessionOf(run).calls.get(run.cards[0].eventId).awaits).toBe("confirmation");
  await ok(decideCard(admin, run, "approve"));
  await expect.poll(() => story.carrier.ledger.bookings).toHaveLength(1);
});

test("a manager who steers somebody else's run is not its second person", async () => {
  const story = await bench.newCase({}, { cost: usd(7000) });
  const manager = await bench.as(world.manager.user);
  const run = await bench.play(story, referenceScript);
  await ok(decideCard(manager, run, "deny"));

  await ok(
    send(manager, await bench.when(run, isAtRest), { type: "message", intent: "ask_again" }),
  );
  const asked = await bench.when(run, hasCard);
  expect(await codeOf(decideCard(manager, asked, "approve"))).toBe("second_person_required");
  expect(story.carrier.ledger.bookings).toEqual([]);
});

test("a run whose starter has lost the right to propose puts up no card", async () => {
  const story = await bench.newCase();
  const { user } = await world.person("operator");
  const demotedFirst = async (stage, heard) => {
    await ok(world.admin.put(`users/${user.id}/role`, { role: "viewer" }));
    await referenceScript(stage, heard);
  };
  const run = await bench.play(story, demotedFirst, await bench.as(user));
  expect(recoveryCall(run).ruling).toContain("may no longer propose");
});

test("a person's own card is the one that the agent waits on, and it gains the verdict", async () => {
  const story = await bench.newCase();
  const card = await world.propose(story.caseId, story.good.id, world.manager);
  const run = await bench.play(story);
  expect(run.cards[0].proposalId).toBe(card.id);

  const after = await ok(world.manager.get(`proposals/${card.id}`));
  expect(after.challenges.map(({ by }) => by)).toEqual(["rules", "verifier"]);
  expect({ ...after, challenges: card.challenges }).toEqual(card);
});

test("a card that the case has overtaken is closed, and the agent is told why", async () => {
  const story = await bench.newCase();
  const run = await bench.play(story);
  await ok(world.operator.post(`shipments/${story.reference}/reports`, { eta: world.day(25) }));

  const rested = await bench.when(run, isAtRest);
  expect(recoveryCall(rested)).toMatchObject({
    state: "refused",
    ruling: expect.stringContaining("The case has changed"),
  });
  expect(await codeOf(decideCard(operator, run, "approve"))).toBe("card_closed");
});

test("an unknown booking reaches the model as unknown, and not as an error", async () => {
  const story = await bench.newCase();
  story.carrier.nextOrders(fates.replyLost());
  const run = await bench.play(story);
  await ok(decideCard(operator, run, "approve"));
  const rested = await allowToTheEnd(operator, run.id);

  const { result } = sessionOf(run).calls.get(run.cards[0].eventId);
  expect(result.is_error).toBe(false);
  expect(factsIn(result.content[0]).bookings).toMatchObject([
    { status: "unknown", settled: false, receipt: null },
  ]);
  expect(result.content[0].text).not.toMatch(/fail|retry/i);
  expect(rested.outputs.receipt.check).toBe("matches");
  expect(story.carrier.orders()).toHaveLength(1);
});

test("a manual booking is reported as authorized, without waiting for a person to place it", async () => {
  const { caseId } = await world.lateShipment();
  await world.quote(caseId, "manual");
  const run = await bench.play({ caseId });
  await ok(decideCard(operator, run, "approve"));
  const { result } = recoveryCall(await bench.when(run, (each) => recoveryCall(each).result));
  expect(result).toContain('"status":"authorized"');
});
