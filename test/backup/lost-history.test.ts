import { sql } from "kysely";
import { afterAll, expect, test } from "vitest";
import { startRun } from "../../src/desk/agent/start-run.ts";
import { workUntilIdle } from "../../src/desk/bookings/worker.ts";
import { minuteMs, secondMs } from "../../src/domain/time.ts";
import { claimRuns } from "../../src/store/agent/runs.ts";
import { ok, openWorld } from "../support/world.ts";
import { backupOf, openTarget, rowsOf } from "./support.ts";

// Neither carrier deduplicates, so each books whatever it is sent. The tests tell one story.
const world = await openWorld();
const askable = await world.addCarrier({ lookup: true, settlesWithinSeconds: 5 });
const silent = await world.addCarrier();

const waiting = await world.approved(askable.name);
const waitingOnSilent = await world.approved(silent.name);
const approvedTwice = await world.cardFor(askable.name);
const overlooked = await world.cardFor(askable.name);
const untouched = await world.cardFor(askable.name);

const withAgent = await world.lateShipment();
await startRun(world.services, world.operator.user, {
  caseId: withAgent.caseId,
  model: "claude-sonnet-5",
});
await sql`
  insert into outbox (id, channel, notice, due_at) values ('stale', 'mail', '{}', now())
`.execute(world.services.db);

const takenAt = world.clock.read();
const backup = await backupOf(world);

for (const { card } of [approvedTwice, overlooked]) await ok(world.decide(card, "approve"));
await world.work(60);

const target = await openTarget(world);
afterAll(() => Promise.all([target.close(), world.close()]));
const restored = await target.restore(backup);
const { as } = await target.serve();
const [operator, manager, admin] = [world.operator, world.manager, world.admin].map(as);

async function work() {
  for (const waitMs of [0, secondMs, minuteMs]) {
    world.clock.advance(waitMs);
    await workUntilIdle(target.services);
  }
}
const statusOn = async ({ caseId }) =>
  (await ok(operator.get(`cases/${caseId}`))).bookings.map(({ status }) => status);
const reconcile = () => manager.post("journal/gaps/1/reconciliation", { account: "Compared." });
const resume = () => admin.put("workspace/sending", { paused: false });
const booksFor = ({ reference }) =>
  [...askable.ledger.bookings, ...silent.ledger.bookings].filter(
    ({ shipment }) => shipment.reference === reference,
  );

test("it starts paused, says why, and lists what the carriers may hold", async () => {
  const { sendingPaused, gaps } = await ok(manager.get("journal"));
  expect(sendingPaused).toBe(true);
  expect(gaps).toMatchObject([
    {
      cause: "restored",
      backupTakenAt: takenAt,
      explanation: expect.stringContaining("exists at the carrier, and not here"),
      undecided: [approvedTwice, overlooked, untouched].map(({ card }) => ({ id: card.id })),
    },
  ]);
  expect([await statusOn(waiting), await statusOn(waitingOnSilent)]).toEqual([
    ["unknown"],
    ["unknown"],
  ]);
  expect((await resume()).body.code).toBe("gap_not_reconciled");
});

test("no agent run is driven again, and a waiting notification is not lost", async () => {
  expect(restored).toMatchObject({ runsEnded: 1 });
  expect(await claimRuns(target.db, { driver: "test", leaseMs: 1 })).toEqual([]);
  expect(await rowsOf(target.db, "select status from outbox")).toEqual([{ status: "waiting" }]);
});

test("the gap is not reconciled while a carrier lists a booking that is missing here", async () => {
  await ok(world.decide(approvedTwice.card, "approve", operator));
  const { body } = await reconcile();
  expect(body.code).toBe("booking_not_recorded");
  expect(body.detail.match(/SCX-\d+-\d+/g)).toEqual([overlooked.caseId]);

  const [{ bookingReference }] = booksFor(overlooked);
  const outside = { optionId: overlooked.option.id, bookingReference };
  await ok(manager.post(`cases/${overlooked.caseId}/outside-bookings`, outside));
  await ok(reconcile());
});

test("once sending resumes, nothing that was booked after the backup is booked again", async () => {
  await ok(resume());
  expect((await world.decide(overlooked.card, "approve", operator)).status).toBe(409);
  await ok(world.decide(untouched.card, "approve", operator));
  await work();

  const stories = [waiting, waitingOnSilent, approvedTwice, overlooked, untouched];
  expect(stories.map((story) => booksFor(story).length)).toEqual([1, 1, 1, 1, 1]);
  expect(await Promise.all(stories.map(statusOn))).toEqual([
    ["booked"],
    ["unknown"],
    ["mismatch"],
    ["mismatch"],
    ["booked"],
  ]);
  expect((await ok(manager.post("journal/verification", {}))).verdict).toBe("satisfied");
});
