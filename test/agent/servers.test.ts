import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ok } from "../support/world.ts";
import { caseId, openReferenceDemo, playReferenceRun, referenceEnd } from "./reference-run.ts";
import { decideCard, hasCard, runWhen } from "./support.ts";

test("of three servers, one drives the run at a time", async () => {
  const bench = await openReferenceDemo();
  for (let server = 0; server < 3; server += 1) bench.startDriver();
  expect(await playReferenceRun(bench)).toEqual(referenceEnd);
});

test("a server takes over from one that died holding the lease, but not before it lapses", async () => {
  const { demo, double, operator, startDriver } = await openReferenceDemo();
  const stop = startDriver();
  const { id } = await ok(operator.post("agent/sessions", { caseId }));
  const run = await runWhen(operator, id, hasCard);
  await stop();
  const leaseUntil = (lease_until) =>
    demo.services.db.updateTable("agent_runs").set({ driver: "dead", lease_until }).execute();
  await leaseUntil(new Date("2999-01-01"));

  startDriver();
  const requestsBefore = double.requests.length;
  await ok(decideCard(operator, run, "approve"));
  await expect.poll(() => demo.ledger.bookings).toHaveLength(1);
  await sleep(300);
  expect(double.requests).toHaveLength(requestsBefore);

  await leaseUntil(new Date("2000-01-01"));
  const resumed = await runWhen(operator, id, hasCard);
  expect(resumed.cards[0].kind).toBe("write");
  expect(double.faults).toEqual([]);
  expect(demo.ledger.bookings).toHaveLength(1);
});

test("a server that has lost its lease sends nothing more", async () => {
  const { demo, double, operator, startDriver } = await openReferenceDemo();
  startDriver();
  const { id } = await ok(operator.post("agent/sessions", { caseId }));
  const run = await runWhen(operator, id, hasCard);
  const takenOver = { driver: "another", lease_until: new Date("2999-01-01") };
  await demo.services.db.updateTable("agent_runs").set(takenOver).execute();

  await ok(decideCard(operator, run, "deny"));
  const [session] = double.sessions;
  await expect.poll(() => session.streams.size).toBe(0);
  expect(session.events.filter(({ type }) => type === "user.tool_confirmation")).toEqual([]);
});
