import { sql } from "kysely";
import { afterAll, expect, test } from "vitest";
import { fates } from "../support/carrier.ts";
import { ok, usd } from "../support/world.ts";
import { allowToTheEnd, decideCard, openAgentWorld } from "./support.ts";

const bench = await openAgentWorld();
const { world, operator, double } = bench;
afterAll(bench.close);

test("the model's service gets no budget, no staff address and no other customer's cost", async () => {
  const { id, email } = world.operator.user;
  await sql`update users set name = email where id = ${id}`.execute(world.services.db);
  const cost = { basis: "per_unit", amount: usd(7771.23) };
  await world.changePolicy({
    monthlyBudget: usd(8765.43),
    latenessCosts: { default: null, customers: [{ customer: "Sample Cycles", cost }] },
  });
  const story = await bench.newCase();
  const reply = { status: "booked", bookingReference: "BK-1", cost: usd(4200), contact: email };
  story.carrier.nextOrders(fates.answered(201, reply));

  const run = await bench.play(story);
  await ok(decideCard(operator, run, "approve"));
  await bench.when(run, (each) => each.cards.some(({ kind }) => kind === "write"));
  const { outputs } = await allowToTheEnd(operator, run.id);

  const events = JSON.stringify(double.sessions.map((session) => session.events));
  const files = double.files.all.map(({ content }) => content.toString()).join("\n");
  for (const sent of [events, files]) {
    expect(sent).toContain("budget has only [withheld] left");
    const secrets = [email, "8765.43", "8,765.43", "4,565.43", "Sample Cycles", "7771.23"];
    expect(secrets.filter((secret) => sent.includes(secret))).toEqual([]);
  }
  expect(outputs.receipt.check).toBe("matches");
});
