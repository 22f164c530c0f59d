import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ServiceError } from "../../scripts/agent-double/wire.ts";
import { ok } from "../support/world.ts";
import { caseId, openReferenceDemo, playReferenceRun, referenceEnd } from "./reference-run.ts";
import { decideCard, hasCard, runWhen } from "./support.ts";

async function untilStored({ demo }, event) {
  const stored = demo.services.db
    .selectFrom("agent_events")
    .select("id")
    .where("id", "=", event.id);
  while (!(await stored.executeTakeFirst())) await sleep(10);
}

const moments = [
  ["as it is emitted", async () => {}],
  ["once it is stored", untilStored],
];

test("the reference run, undisturbed", async () => {
  const bench = await openReferenceDemo();
  bench.startDriver();
  expect(await playReferenceRun(bench)).toEqual(referenceEnd);
});

test.each(moments)("the stream is cut after every event, %s", async (_, waitFor) => {
  const bench = await openReferenceDemo();
  let cuts = 0;
  bench.double.afterEvent = async (event, session) => {
    await waitFor(bench, event);
    session.cutStreams();
    cuts += 1;
  };
  bench.startDriver();

  expect(await playReferenceRun(bench)).toEqual(referenceEnd);
  await expect.poll(() => cuts).toBe(referenceEnd.eventsAtTheService);
});

test.each(moments)("the driver is restarted after every event, %s", async (_, waitFor) => {
  const bench = await openReferenceDemo();
  let stop = bench.startDriver();
  let restarts = 0;
  bench.double.afterEvent = async (event) => {
    await waitFor(bench, event);
    await stop();
    stop = bench.startDriver();
    restarts += 1;
  };

  expect(await playReferenceRun(bench)).toEqual(referenceEnd);
  await expect.poll(() => restarts).toBe(referenceEnd.eventsAtTheService);
});

test("the reply to every write is lost, and none is made twice", async () => {
  const bench = await openReferenceDemo();
  let uploads = 0;
  bench.double.fateOf = ({ method, url }) => {
    // An upload can only be used by the id in its reply, so one of them has to get through.
    const isSpared = url === "/v1/files" && ++uploads > 1;
    return method === "POST" && !isSpared ? "reply_lost" : undefined;
  };
  bench.startDriver();
  expect(await playReferenceRun(bench)).toEqual(referenceEnd);
});

test.each([
  ["is lost", "request_lost"],
  ["meets an overload", new ServiceError(529, "Overloaded")],
])("every other write %s, and none is left unmade", async (_, fate) => {
  const bench = await openReferenceDemo();
  const tries = new Map();
  bench.double.fateOf = ({ method, url }) => {
    if (method !== "POST") return undefined;
    tries.set(url, (tries.get(url) ?? 0) + 1);
    return tries.get(url) === 1 || (url.endsWith("/events") && tries.get(url) % 2)
      ? fate
      : undefined;
  };
  bench.startDriver();
  expect(await playReferenceRun(bench)).toEqual(referenceEnd);
});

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
