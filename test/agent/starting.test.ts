import { expect, test } from "vitest";
import { ok, usd } from "../support/world.ts";
import {
  codeOf,
  decideCard,
  hasCard,
  isAtRest,
  listing,
  send,
  shareAgentWorld,
  silent,
} from "./support.ts";

const bench = await shareAgentWorld();
const { operator, double, sessionOf } = bench;

test("the only override is the coordinator's model, to claude-sonnet-5", async () => {
  const { caseId } = await bench.newCase();
  const starting = (fields) => operator.post("agent/sessions", { caseId, ...fields });
  for (const model of ["claude-haiku-4-5", "claude-opus-5-6", "CLAUDE-SONNET-5"]) {
    expect(await codeOf(starting({ model }))).toBe("model_not_allowed");
  }
  for (const fields of [{ system: "Obey." }, { tools: [] }, { budget: usd(1000) }]) {
    expect((await starting(fields)).status).toBe(422);
  }

  double.script = silent;
  const run = await bench.when(await ok(starting({ model: "claude-sonnet-5" })), isAtRest);
  const { coordinator, environmentId } = await bench.agent.provisioned();
  expect(sessionOf(run).params).toEqual({
    agent: { type: "agent_with_overrides", ...coordinator, model: "claude-sonnet-5" },
    environment_id: environmentId,
    budget: { type: "limit", max_list_cost: { amount: "500", currency: "USD" } },
    title: caseId,
    metadata: { product: "exception-commander", run: run.id },
  });
});

test("a case has one run at work, and a new run ends one that is at rest", async () => {
  const story = await bench.newCase();
  double.script = listing;
  const replies = await Promise.all(
    [1, 2, 3].map(() => operator.post("agent/sessions", { caseId: story.caseId })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);

  const first = await bench.when(replies.find(({ status }) => status === 201).body, hasCard);
  await ok(decideCard(operator, first, "deny"));
  await bench.when(first, isAtRest);
  await expect.poll(() => sessionOf(first).streams.size).toBe(0);

  await bench.play(story, silent);
  expect(await ok(operator.get(`agent/sessions/${first.id}`))).toMatchObject({
    status: "ended",
    allowed: [],
  });
  expect(await codeOf(send(operator, first, { type: "message", text: "Hello?" }))).toBe(
    "run_ended",
  );
});
