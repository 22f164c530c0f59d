import { sql } from "kysely";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { checkJobs } from "../../src/cli/doctor/work.ts";
import { recordsSetAside, workBatch } from "../../src/desk/health/set-aside.ts";
import { reviewPassedPromises } from "../../src/desk/shipments/review-promises.ts";
import { dayMs, minuteMs, secondMs } from "../../src/domain/time.ts";
import { ok, openWorld } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
afterEach(() => vi.useRealTimers());
const { services } = world;
const holdTime = () => vi.useFakeTimers({ toFake: ["performance"] });

test("a shipment that cannot be reviewed is named, and the others get their cases", async () => {
  holdTime();
  const lines = [{ units: 1, promisedBy: world.day(1) }];
  const references = ["A", "B-bad", "C", "D"];
  for (const reference of references)
    await ok(world.operator.post("shipments", { reference, lines }));
  await sql`alter table cases add constraint spoilt check (shipment_reference <> 'B-bad')`.execute(
    services.db,
  );
  const withCases = async () =>
    (await ok(world.operator.get("cases"))).items.map((each) => each.shipmentReference).sort();
  const jobs = async () => checkJobs(await ok(world.operator.get("vitals")));

  world.clock.advance(3 * dayMs);
  await reviewPassedPromises(services);
  expect(await withCases()).toEqual(["A", "C", "D"]);
  expect(await jobs()).toMatchObject({
    status: "problem",
    detail: expect.stringContaining("B-bad (review of promises)"),
  });
  expect(world.logLines.filter((line) => line.includes('"record":"B-bad"'))).toHaveLength(1);

  await sql`alter table cases drop constraint spoilt`.execute(services.db);
  vi.advanceTimersByTime(secondMs);
  await reviewPassedPromises(services);
  expect(await withCases()).toEqual(references);
  expect((await jobs()).status).toBe("ok");
});

function jobOver(waiting, errorFor) {
  const triedAlone = [];
  const run = () =>
    workBatch(services, {
      job: "test",
      limit: 2,
      find: async (limit) => [...waiting].slice(0, limit),
      recordOf: String,
      async work(batch) {
        if (batch.length === 1) triedAlone.push(batch[0]);
        const error = batch.map(errorFor).find(Boolean);
        if (error) throw error;
        for (const item of batch) waiting.delete(item);
      },
    });
  return { run, triedAlone };
}

test("bad records that fill a batch starve nothing, rest ever longer, and are forgotten once gone", async () => {
  holdTime();
  const waiting = new Set(["bad 1", "bad 2", "good"]);
  const { run, triedAlone } = jobOver(waiting, (item) => item !== "good" && new Error("Spoilt"));
  expect([await run(), await run(), await run()]).toEqual([2, 1, 0]);
  expect([...waiting]).toEqual(["bad 1", "bad 2"]);

  for (let seconds = 0; seconds < 60; seconds += 0.5) {
    vi.advanceTimersByTime(secondMs / 2);
    await run();
  }
  expect(triedAlone.filter((item) => item === "bad 1")).toHaveLength(7);
  vi.advanceTimersByTime(10 * minuteMs);
  expect(recordsSetAside(services.db)).toEqual([]);
});

test("a full disk is no record's fault", async () => {
  const full = Object.assign(new Error("No space left on device"), { code: "ENOSPC" });
  await expect(jobOver(new Set(["a", "b"]), () => full).run()).rejects.toBe(full);
  expect(recordsSetAside(services.db).filter(({ record }) => ["a", "b"].includes(record))).toEqual(
    [],
  );
});
