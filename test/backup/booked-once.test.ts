import { cp, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { advanceBooking, callCarrier, recordResponse } from "../../src/desk/bookings/advance.ts";
import { claimStep } from "../../src/desk/bookings/claim-step.ts";
import { planPreSendCheck, runPreSendCheck } from "../../src/desk/bookings/pre-send-check.ts";
import { bookingIn, readContext, readShipmentContext } from "../../src/desk/context.ts";
import { declareGap } from "../../src/desk/evidence/gap.ts";
import { noticeCopiedFolder } from "../../src/desk/evidence/lost-history.ts";
import { noticeRestart, watchForClockJumps } from "../../src/desk/workspace/downtime.ts";
import { readGaps } from "../../src/desk/workspace/pause.ts";
import { wireReferenceOf } from "../../src/domain/decision/action.ts";
import { minuteMs, msBetween, plusMs } from "../../src/domain/time.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { recordHeartbeat } from "../../src/store/desk/downtime.ts";
import { download } from "../evidence/support.ts";
import { copierOf } from "../simulation/stage.ts";
import { fates } from "../support/carrier.ts";
import { emptyDataDir } from "../support/store.ts";
import { ok, usd } from "../support/world.ts";
import { askable, liveAt, settlingSeconds, shareOrderingWorld } from "./ordering.ts";
import { backupOf, openTarget } from "./support.ts";

const { world, restart, bookingsOn, statusesOn, approve, book } = await shareOrderingWorld();
const { services, clock, operator, manager } = world;
const { keepCopy, putCopyBack } = await copierOf(services.db);

async function rollBack() {
  clock.advance(100);
  await putCopyBack();
  await restart();
}

const verdictOn = async ({ caseId }) => verifyBundle(await download(world, caseId)).verdict;

/** Approved on a quote that expires before it can be sent. */
async function refuse(story, carrier) {
  await approve(story, carrier, { expiresAt: plusMs(clock.read(), 10) });
  clock.advance(20);
  await world.work();
}
const lookUpsFail = (carrier) => {
  const { handle } = carrier.ledger;
  carrier.ledger.handle = (request, ...rest) =>
    request.method === "GET"
      ? { status: 503, body: {} }
      : handle.call(carrier.ledger, request, ...rest);
  return () => delete carrier.ledger.handle;
};

describe("after a restore", () => {
  async function restore(backup) {
    const target = await openTarget(world);
    onTestFinished(target.close);
    await target.restore(backup);
    const { as } = await target.serve();
    const admin = as(world.admin);
    const reconcile = () => admin.post("journal/gaps/1/reconciliation", { account: "Compared." });
    return { admin, reconcile };
  }

  test("an earlier refused booking hides nothing, and a silent look-up closes no gap", async () => {
    const carrier = await world.addCarrier(askable);
    const story = await world.lateShipment();
    await refuse(story, carrier);
    const backup = await backupOf(world);
    await book(story, carrier);
    const lost = await world.lateShipment();

    const { admin, reconcile } = await restore(backup);
    const recover = lookUpsFail(carrier);
    expect((await reconcile()).body.code).toBe("carrier_not_answering");
    expect((await admin.put("workspace/sending", { paused: false })).status).toBe(409);
    recover();
    const { body } = await reconcile();
    expect(body.code).toBe("booking_not_recorded");
    expect(body.detail).toContain(
      `${story.caseId} (${carrier.name}, ${liveAt(carrier)[0].bookingReference})`,
    );
    expect(liveAt(carrier)).toHaveLength(1);

    const { openCaseId } = await ok(
      admin.post("shipments", { ...lost.body, reference: "Another" }),
    );
    const numberOf = (id) => Number(id.split("-").at(-1));
    expect(numberOf(openCaseId)).toBeGreaterThan(numberOf(lost.caseId));
  });
});

test("a number that a lost refusal passed on to another carrier is asked for there", async () => {
  const [first, second] = [await world.addCarrier(askable), await world.addCarrier(askable)];
  const story = await world.lateShipment();
  await approve(story, first, { expiresAt: plusMs(clock.read(), 10) });
  await keepCopy();
  clock.advance(20);
  await world.work();
  await book(story, second);
  await rollBack();
  await declareGap(services, { cause: "restored", checkpoint: null });
  await world.work(settlingSeconds);

  await approve(story, first);
  await ok(manager.post("journal/gaps/1/reconciliation", { account: "Compared." }));
  await ok(world.admin.put("workspace/sending", { paused: false }));
  await world.work(settlingSeconds);
  expect(liveAt(first, second)).toHaveLength(1);
  expect(await statusesOn(story)).toEqual(["not_booked", "refused", "mismatch"]);
});

describe("after everything is rolled back, with no gap to show it", () => {
  test("a booking that was authorized is found, and not sent again", async () => {
    const carrier = await world.addCarrier(askable);
    const story = await world.approved(carrier.name);
    await keepCopy();
    await world.work();
    await rollBack();
    await world.work(settlingSeconds);

    const [{ bookingReference }] = liveAt(carrier);
    expect(carrier.orders()).toHaveLength(1);
    expect(await bookingsOn(story)).toMatchObject([
      { status: "mismatch", mismatch: { cause: "already_held" }, standing: [{ bookingReference }] },
    ]);
    const ruling = { outcome: "booked", units: 240, evidence: "It is for these units." };
    await ok(manager.post(`bookings/${story.bookingId}/settlement`, ruling));
    expect((await world.readCase(story.caseId)).status).toBe("resolved");
  });

  test("a found booking recovers only the units that a manager says it carries", async () => {
    const carrier = await world.addCarrier(askable);
    const story = await world.lateShipment();
    await keepCopy();
    await book(story, carrier, { unitsProtected: 100, cost: usd(2000) });
    await rollBack();
    const id = await book(story, carrier);
    await world.work(settlingSeconds);
    expect(await world.readBooking(id)).toMatchObject({ carriage: null, carries: [] });

    const keep = (said) =>
      manager.post(`bookings/${id}/settlement`, { outcome: "booked", evidence: "Rang.", ...said });
    expect((await keep({})).body.code).toBe("units_required");
    const carriage = { units: 100, eta: world.day(6) };
    expect(await ok(keep(carriage))).toMatchObject({ carriage, spend: usd(2000) });
    expect(await world.readCase(story.caseId)).toMatchObject({
      status: "detected",
      risk: { units: 140 },
    });
    expect(await verdictOn(story)).toBe("satisfied");
  });

  test("a booking that the last release authorized is found too, under its own kind of reference", async () => {
    const carrier = await world.addCarrier(askable);
    const story = await world.approved(carrier.name);
    const { rows } = await sql`select installation_id as id from workspace`.execute(services.db);
    const old = wireReferenceOf(rows[0].id, story.card.digest);
    await sql`update bookings set record = record - 'ordinal' || ${{ wireReference: old }}
              where id = ${story.bookingId}`.execute(services.db);
    await sql`insert into cards_sent_by_digest values (${story.reference}, ${story.card.digest})`.execute(
      services.db,
    );
    await keepCopy();
    await world.work();
    await rollBack();
    await world.work(settlingSeconds);

    expect(liveAt(carrier)).toMatchObject([{ reference: old }]);
    expect(await statusesOn(story)).toEqual(["mismatch"]);
  });

  test("a shipment, case and card that are all made again book nothing more", async () => {
    const carrier = await world.addCarrier(askable);
    await keepCopy();
    const story = await world.lateShipment();
    await book(story, carrier);
    await rollBack();
    await world.lateShipment();

    const again = { caseId: (await ok(operator.post("shipments", story.body))).openCaseId };
    await book(again, carrier, { cost: usd(3900) });
    expect(again.caseId).not.toBe(story.caseId);
    expect(liveAt(carrier)).toHaveLength(1);
    expect(await bookingsOn(again)).toMatchObject([{ status: "mismatch", spend: usd(4200) }]);
  });

  test("lost refusals, declines and lost requests do not hide the purchase after them", async () => {
    const carrier = await world.addCarrier(askable);
    const story = await world.lateShipment();
    await keepCopy();
    for (let count = 0; count < 7; count += 1) await refuse(story, carrier);
    carrier.nextOrders(
      fates.requestLost(),
      ...Array(6).fill(fates.treated({ outcome: "declined" })),
    );
    await book(story, carrier);
    await world.work(settlingSeconds);
    for (let count = 0; count < 7; count += 1) await book(story, carrier);
    await rollBack();

    await book(story, carrier);
    await world.work(settlingSeconds);
    const [held] = liveAt(carrier);
    expect(liveAt(carrier)).toHaveLength(1);
    expect(await bookingsOn(story)).toMatchObject([
      { status: "refused", refusal: { code: "already_booked" } },
      { status: "mismatch", wireReference: held.reference },
    ]);
    expect(await verdictOn(story)).toBe("satisfied");
  });

  test("an old declined or cancelled record never answers for a new purchase", async () => {
    const carrier = await world.addCarrier({ ...askable, deduplicatesForSeconds: 3600 });
    const story = await world.lateShipment();
    await keepCopy();
    carrier.nextOrders(fates.treated({ outcome: "declined" }));
    await book(story, carrier);
    await book(story, carrier);
    liveAt(carrier)[0].status = "cancelled";
    await rollBack();

    await book(story, carrier);
    await world.work(settlingSeconds);
    expect(carrier.ledger.bookings.map(({ status }) => status)).toEqual([
      "declined",
      "cancelled",
      "booked",
    ]);
    const [{ bookingReference }] = liveAt(carrier);
    expect(await bookingsOn(story)).toMatchObject([{ receipt: { bookingReference } }]);
    expect(await verdictOn(story)).toBe("satisfied");
  });

  test("a request that the carrier does not list yet is waited for", async () => {
    const carrier = await world.addCarrier(askable);
    const story = await world.lateShipment();
    await keepCopy();
    carrier.nextOrders(fates.treated({ listAfterMs: 5000 }));
    await book(story, carrier);
    await rollBack();

    const id = await book(story, carrier);
    expect((await world.readBooking(id)).waiting.cause).toBe("not_listed_yet");
    await world.work(settlingSeconds);
    expect(liveAt(carrier)).toHaveLength(1);
    expect(await statusesOn(story)).toEqual(["mismatch"]);
  });

  test.each(["another carrier", "phone"])("nor is it booked again by %s", async (way) => {
    const [first, second] = [await world.addCarrier(askable), await world.addCarrier(askable)];
    const story = await world.lateShipment();
    await keepCopy();
    await book(story, first);
    await rollBack();

    const id = await book(story, way === "phone" ? { name: "manual" } : second);
    if (way === "phone") await ok(operator.post(`bookings/${id}/take`, {}));
    await world.work(settlingSeconds);
    expect(liveAt(first, second)).toHaveLength(1);
    expect(await bookingsOn(story)).toMatchObject([
      { status: "refused" },
      { status: "mismatch", action: { connector: { name: first.name } } },
    ]);
  });

  test("a carrier that repeats its answer about another quote makes a mismatch", async () => {
    const carrier = await world.addCarrier({ deduplicatesForSeconds: 3600 });
    const old = { status: "booked", bookingReference: "BK-1", cost: usd(4200), quoteId: "Q-old" };
    carrier.nextOrders(fates.answered(200, old));
    const id = await book(await world.lateShipment(), carrier, { quoteId: "Q-new" });
    expect((await world.readBooking(id)).mismatch.cause).toBe("other_terms");
  });
});

test("while the look-up is down a booking waits and says why, and other carriers' do not", async () => {
  const [down, up] = [await world.addCarrier(askable), await world.addCarrier(askable)];
  const recover = lookUpsFail(down);
  const id = await book(await world.lateShipment(), down);
  await book(await world.lateShipment(), up);
  await world.work(3);

  const waiting = await world.readBooking(id);
  expect(waiting).toMatchObject({ status: "authorized", waiting: { cause: "no_answer" } });
  const word = { evidence: "I am sure." };
  expect((await operator.post(`bookings/${id}/clearance`, word)).status).toBe(409);
  expect([down.orders().length, liveAt(up).length]).toEqual([0, 1]);

  recover();
  await world.work(3);
  expect(await world.readBooking(id)).toMatchObject({ status: "booked", waiting: null });
});

test("on a copy of the data folder, a person is asked where the carrier cannot be", async () => {
  const { dataDir, remove } = await emptyDataDir();
  const carrier = await world.addCarrier();
  await noticeCopiedFolder(services, dataDir);
  await noticeCopiedFolder(services, dataDir);
  await book(await world.lateShipment(), carrier);
  expect(liveAt(carrier)).toHaveLength(1);

  await cp(dataDir, `${dataDir}-copy`, { recursive: true });
  await noticeCopiedFolder(services, `${dataDir}-copy`);
  await Promise.all([remove(), rm(`${dataDir}-copy`, { recursive: true })]);
  const id = await book(await world.lateShipment(), carrier);
  const byPhone = await book(await world.lateShipment(), { name: "manual" });
  await world.work(3);
  expect((await world.readBooking(id)).waiting.cause).toBe("cannot_ask");
  expect((await world.readCase((await world.readBooking(id)).caseId)).stage).toBe(
    "awaiting_carrier_check",
  );
  expect((await world.readBooking(byPhone)).askFirst).toContain("may have been ordered already");
  expect(liveAt(carrier)).toHaveLength(1);

  await ok(operator.post(`bookings/${id}/clearance`, { evidence: "Their desk has nothing." }));
  await world.work();
  expect(liveAt(carrier)).toHaveLength(2);
});

describe("after a snapshot of the whole machine is put back", () => {
  const setHeartbeatAge = (minutes) =>
    sql`update workspace set alive_at = now() - ${minutes} * interval '1 minute'`.execute(
      services.db,
    );

  test("a carrier that cannot be asked gets no second order, even before the next heartbeat", async () => {
    const carrier = await world.addCarrier();
    const story = await world.lateShipment();
    const id = await approve(story, carrier);
    await keepCopy();
    await world.work();
    await putCopyBack();
    await setHeartbeatAge(10);

    await world.work(3);
    await recordHeartbeat(services.db);
    await world.work(3);
    const held = await world.readBooking(id);
    expect(held.waiting.cause).toBe("cannot_ask");
    expect(msBetween(held.downtime.from, held.downtime.until)).toBeGreaterThan(10 * minuteMs);
    expect(liveAt(carrier)).toHaveLength(1);
  });

  test("a person's check frees one booking, and a manager's word frees them all", async () => {
    const carrier = await world.addCarrier();
    await setHeartbeatAge(10);
    await recordHeartbeat(services.db);
    const checked = await book(await world.lateShipment(), carrier);
    const other = await book(await world.lateShipment(), carrier);
    const byPhone = await book(await world.lateShipment(), { name: "manual" });
    await ok(operator.post(`bookings/${checked}/clearance`, { evidence: "They have nothing." }));
    await world.work(3);
    expect(liveAt(carrier)).toHaveLength(1);
    expect((await world.readBooking(byPhone)).askFirst).toContain("may have been ordered already");

    const { downtime, allowed } = await ok(manager.get(`bookings/${other}`));
    expect(allowed).toContain("explain_downtime");
    const older = await manager.post("workspace/downtime", { from: plusMs(downtime.from, -1) });
    expect(older.body.code).toBe("downtime_changed");
    await ok(manager.post("workspace/downtime", { from: downtime.from }));
    await world.work();
    expect(liveAt(carrier)).toHaveLength(2);
    expect(await world.readBooking(byPhone)).toMatchObject({ askFirst: null, downtime: null });
  });

  test("a booking that may have gone by phone holds up one through a carrier that can be asked", async () => {
    const carrier = await world.addCarrier(askable);
    const story = await world.lateShipment();
    await world.quote(story.caseId, "manual", { provider: "Harbour Air" });
    await setHeartbeatAge(10);
    const id = await book(story, carrier);
    await world.work(settlingSeconds);
    expect((await world.readBooking(id)).waiting.message).toContain("Harbour Air cannot be asked");
    expect(liveAt(carrier)).toHaveLength(0);
  });

  test("a later downtime does not hide an earlier one from the manager", async () => {
    for (const minutes of [600, 5]) {
      await setHeartbeatAge(minutes);
      await recordHeartbeat(services.db);
    }
    const id = await book(await world.lateShipment(), await world.addCarrier());
    const { since, until } = (await world.readBooking(id)).downtime;
    expect(msBetween(since, until)).toBeGreaterThanOrEqual(600 * minuteMs);
  });

  test("a quick restart, or a carrier that can be asked, needs nobody", async () => {
    const [unaskable, carrier] = [await world.addCarrier(), await world.addCarrier(askable)];
    await setHeartbeatAge(2);
    await book(await world.lateShipment(), unaskable);
    await setHeartbeatAge(10);
    await book(await world.lateShipment(), carrier);
    await world.work(settlingSeconds);
    expect([liveAt(unaskable).length, liveAt(carrier).length]).toEqual([1, 1]);
  });
});

describe("after a snapshot is put back moments after it was taken", async () => {
  const { dataDir, remove } = await emptyDataDir();
  afterAll(remove);
  afterEach(() => delete services.sentReferences);
  const machine = { sharedMemory: "", bootedAtMs: 0 };

  async function boot() {
    machine.sharedMemory = await mkdtemp(join(dataDir, "memory-"));
    machine.bootedAtMs = 0;
  }
  const restartDatabase = () =>
    sql`update workspace set database_started_at = database_started_at - interval '1 s'`.execute(
      services.db,
    );
  /** As on the embedded store, where the database starts with its server. */
  async function startServer() {
    await restartDatabase();
    services.sentReferences = await noticeRestart(
      { db: services.db, kind: "embedded" },
      dataDir,
      machine,
    );
    await restart();
  }
  beforeEach(async () => {
    await sql`update workspace set sent_list = null`.execute(services.db);
    await boot();
    await startServer();
  });
  const holdOf = async (id) => (await world.readBooking(id)).waiting?.cause;

  test.each([
    ["the disk alone", startServer],
    ["the machine, which boots again", () => boot().then(() => startServer())],
    ["the database under a running server", () => {}],
    [
      "the machine with its memory",
      async () => {
        services.sentReferences = undefined;
        const offsetsMs = [0, 40_000];
        await watchForClockJumps(services.db, () => offsetsMs.shift())();
      },
    ],
  ])("%s: a carrier that cannot be asked gets no second order", async (_, carryOn) => {
    const carrier = await world.addCarrier();
    const story = await world.lateShipment();
    await keepCopy();
    await book(story, carrier);
    await putCopyBack();
    await carryOn();

    const id = await book(story, carrier, { cost: usd(3900) });
    await world.work(3);
    expect(await holdOf(id)).toBe("cannot_ask");
    expect(liveAt(carrier)).toHaveLength(1);

    await ok(operator.post(`bookings/${id}/clearance`, { evidence: "They have cancelled it." }));
    await world.work(3);
    expect(carrier.orders()).toHaveLength(2);
  });

  test("so may any restart of a database that two machines use", async () => {
    const carrier = await world.addCarrier();
    await boot();
    await noticeRestart({ db: services.db, kind: "postgres" }, dataDir, machine);
    await book(await world.lateShipment(), carrier);
    await restartDatabase();
    expect(await holdOf(await book(await world.lateShipment(), carrier))).toBe("cannot_ask");
    expect(liveAt(carrier)).toHaveLength(1);
  });

  test("whoever takes a phone order again is told to ask first", async () => {
    const id = await book(await world.lateShipment(), { name: "manual" });
    await keepCopy();
    expect((await ok(operator.post(`bookings/${id}/take`, {}))).askFirst).toBeNull();
    await putCopyBack();
    await startServer();
    const again = await ok(operator.post(`bookings/${id}/take`, {}));
    expect(again.askFirst).toContain("may have been ordered already");
  });

  test("a machine that has booted since the last release's last entry may be one", async () => {
    const [carrier, story] = [await world.addCarrier(), await world.lateShipment()];
    await sql`update workspace set alive_at = null, database_started_at = null`.execute(
      services.db,
    );
    machine.bootedAtMs = Date.parse(clock.read()) + 1;
    await startServer();
    expect(await holdOf(await book(story, carrier))).toBe("cannot_ask");
  });

  test("a restart of the server alone, or an order that never left, needs nobody", async () => {
    const carrier = await world.addCarrier();
    const id = await approve(await world.lateShipment(), carrier);
    const call = await claimStep(services, id);
    const unreachable = { ...call, carrier: { book: async () => ({ kind: "not_sent" }) } };
    await recordResponse(services, call, await callCarrier(services, unreachable));
    await startServer();
    await world.work(10);
    expect(liveAt(carrier)).toHaveLength(1);
  });
});

test("a booking that another server sends during the look-ups is no lost history", async () => {
  const carrier = await world.addCarrier(askable);
  const id = await approve(await world.lateShipment(), carrier);
  const context = await readShipmentContext(services, { kind: "booking", id });
  const check = await planPreSendCheck(bookingIn(context, id), context);
  await world.work();

  const { listings } = await runPreSendCheck(services, check);
  expect(listings.flatMap(({ records }) => records)).toHaveLength(1);
  expect((await readContext(services, services.db)).historyLostAt).toBeNull();
});

test("a server that is stopping sends nothing more, and the next one does", async () => {
  const carrier = await world.addCarrier(askable);
  const id = await approve(await world.lateShipment(), carrier);
  await advanceBooking({ ...services, bookingWorker: { isStopping: true } }, id);
  expect(carrier.orders()).toHaveLength(0);
  await world.work(3);
  expect(liveAt(carrier)).toHaveLength(1);
});

describe("when a fail-over loses what was committed before a send", () => {
  afterEach(() => sql`update workspace set sending_paused = false`.execute(services.db));

  async function sendAndFailOver(id) {
    const call = await claimStep(services, id);
    const response = await callCarrier(services, call);
    await putCopyBack();
    await recordResponse(services, call, response);
    await world.work(3);
  }

  test("the booking is unknown, and is not sent again", async () => {
    const carrier = await world.addCarrier();
    carrier.nextOrders(fates.replyLost());
    const id = await approve(await world.lateShipment(), carrier);
    await keepCopy();
    await sendAndFailOver(id);
    expect((await world.readBooking(id)).status).toBe("unknown");
    expect(liveAt(carrier)).toHaveLength(1);
  });

  test("with the approval lost too, sending is paused for a manager", async () => {
    const story = await world.lateShipment();
    const carrier = await world.addCarrier();
    await keepCopy();
    await sendAndFailOver(await approve(story, carrier));
    expect((await readGaps(services.db)).at(-1)).toMatchObject({ cause: "send_lost" });
    expect((await readContext(services, services.db)).sendingPaused).toBe(true);
  });
});
