import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ServiceError } from "../../scripts/agent-double/wire.ts";
import { openReferenceDemo, playReferenceRun, referenceEnd } from "./reference-run.ts";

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
