import { sql } from "kysely";
import { afterAll, afterEach, describe, expect, onTestFinished, test } from "vitest";
import { checkAgainstCheckpoint } from "../../src/desk/evidence/check-checkpoint.ts";
import { declareGap } from "../../src/desk/evidence/gap.ts";
import { sealJournal } from "../../src/desk/evidence/seal.ts";
import { verifyJournal } from "../../src/desk/evidence/verify-journal.ts";
import { throwawayNotary } from "../../src/evidence/log/notary.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { appendToJournal } from "../../src/store/journal.ts";
import { testServerUrl } from "../support/store.ts";
import { ok, openWorld } from "../support/world.ts";
import { asOwner, codesIn, download, findingsIn, textOf } from "./support.ts";

/** A world with one approval that has not been sent. */
async function openStory(closeLater = onTestFinished) {
  const world = await openWorld();
  closeLater(world.close);
  const carrier = await world.addCarrier({ lookup: true, settlesWithinSeconds: 5 });
  const story = await world.approved(carrier.name);
  const { checkpoint } = await sealJournal(world.services);
  return { world, carrier, checkpoint, db: world.services.db, ...story };
}

const tables = [
  "journal",
  "leaves",
  "unsealed",
  "shipments",
  "cases",
  "proposals",
  "bookings",
  "users",
];

/** Returns a function that puts the database back as it is now, and leaves the notary alone. */
async function backUp(db) {
  const statements = [];
  for (const table of tables) {
    const { rows } = await sql`
      select column_name from information_schema.columns
      where table_schema = 'public' and table_name = ${table} and is_generated = 'NEVER'
    `.execute(db);
    const columns = rows.map((row) => row.column_name).join(", ");
    await asOwner(db, `create table old_${table} as select ${columns} from ${table}`);
    statements.push(`delete from ${table}; insert into ${table} (${columns})
      overriding system value select * from old_${table}`);
  }
  return () => asOwner(db, statements.join(";"));
}

const note = (stream, data = {}) => ({
  ...{ stream, at: "2027-01-04T09:00:00.000Z", actorId: "system", type: "test.noted", data },
});

describe("sealing", () => {
  test("servers that seal at once, while others write, seal each entry once", async () => {
    const { world, db } = await openStory();
    const servers = [
      world.services,
      { ...world.services },
      { ...world.services, notary: throwawayNotary() },
    ];
    const write = async (stream) => {
      for (let count = 0; count < 15; count += 1) {
        await db.transaction().execute((tx) => appendToJournal(tx, [note(stream), note(stream)]));
      }
    };
    const seal = async (services) => {
      for (let count = 0; count < 8; count += 1) await sealJournal(services);
    };
    await Promise.all([...["a", "b", "c"].map(write), ...servers.map(seal)]);

    const heads = [];
    for (const services of servers) heads.push((await sealJournal(services)).checkpoint);
    const { rows } = await sql`select count(*) as size from journal`.execute(db);
    expect(heads).toMatchObject(servers.map(() => ({ ...rows[0], root: heads[0].root })));
    for (const services of servers) expect(findingsIn(await verifyJournal(services))).toEqual([]);
    const { keys, gaps } = await ok(world.operator.get("journal"));
    expect([keys.length, gaps.length]).toEqual([2, 0]);
  });

  // The embedded store runs one transaction at a time, so there it cannot happen.
  test.runIf(testServerUrl)(
    "an entry that commits late is neither waited for nor lost",
    async () => {
      const { world, db, checkpoint } = await openStory();
      const slow = await db.startTransaction().execute();
      await appendToJournal(slow, [note("slow")]);
      await db.transaction().execute((tx) => appendToJournal(tx, [note("quick")]));

      expect((await sealJournal(world.services)).checkpoint.size).toBe(checkpoint.size + 1);
      await slow.commit().execute();
      expect((await sealJournal(world.services)).checkpoint.size).toBe(checkpoint.size + 2);
      expect(findingsIn(await verifyJournal(world.services, { earlier: checkpoint }))).toEqual([]);
    },
  );

  test("large entries, many entries, and rows copied back from a backup", async () => {
    const { world, db, checkpoint } = await openStory();
    const noise = () =>
      Array.from({ length: 60_000 }, (_, each) => (each * 7919).toString(36)).join();
    const large = Array.from({ length: 12 }, () => note("large", { noise: noise() }));
    const many = Array.from({ length: 2500 }, () => note("many"));
    await db.transaction().execute((tx) => appendToJournal(tx, [...large, ...many]));
    await sql`insert into unsealed select position from leaves`.execute(db);

    expect((await sealJournal(world.services)).checkpoint.size).toBe(checkpoint.size + 2512);
    const report = await verifyJournal(world.services, { earlier: checkpoint });
    expect(report).toMatchObject({ verdict: "satisfied", notes: [] });
    await expect(sql`delete from leaves`.execute(db)).rejects.toThrow("append-only");
  });
});

describe("a database that its owner has changed", async () => {
  const { world, db, checkpoint, caseId } = await openStory(afterAll);
  afterEach(await backUp(db));

  const approval = "type = 'proposal.approved'";
  const changes = {
    "an entry edited": [`update journal set actor_id = 'x' where ${approval}`, ["entry_altered"]],
    "an entry deleted": ["delete from journal where type = 'token.created'", ["entry_missing"]],
    "an entry slipped in": [
      `insert into journal (stream, seq, v, at, actor_id, type, data)
       values ('x', 1, 1, now(), 'x', 'x', '{}')`,
      ["entry_unsealed"],
    ],
    "a leaf deleted": [
      "delete from leaves where index = 2",
      ["leaf_missing", "entry_unsealed", "journal_rewritten"],
    ],
    "a stored hash edited": [
      "update leaves set hashes = overlay(hashes placing sha256('') from 33) where index = 1",
      ["tree_altered"],
    ],
    "the journal truncated": [
      `delete from journal where position in (select position from leaves where index > 3);
       delete from leaves where index > 3`,
      ["journal_truncated", "record_unjournaled", "record_differs"],
    ],
    "a booking's amount edited": [
      "update bookings set record = jsonb_set(record, '{action,cost,minor}', '1')",
      ["record_differs"],
    ],
    "a case edited": [
      "update cases set record = jsonb_set(record, '{version}', '9')",
      ["record_differs"],
    ],
    "a role raised": [
      "update users set role = 'admin' where role = 'operator'",
      ["record_differs"],
    ],
    "a booking deleted": ["delete from bookings", ["record_missing"]],
  };

  test.each(Object.keys(changes))("%s is named", async (name) => {
    const [statement, expected] = changes[name];
    await asOwner(db, statement);
    expect(codesIn(await verifyJournal(world.services))).toEqual(expected);
  });

  test("an edited entry spoils its case's bundle", async () => {
    await asOwner(db, "update journal set actor_id = 'x' where type = 'option.added'");
    expect(codesIn(verifyBundle(await download(world, caseId)))).toEqual(["entry_altered"]);
  });

  test("a forged checkpoint, or none at all, proves nothing", async () => {
    const earlier = { ...checkpoint, size: 1 };
    expect(codesIn(await verifyJournal(world.services, { earlier }))).toEqual(["bad_signature"]);
    expect(codesIn(await verifyJournal({ db, notary: throwawayNotary() }))).toEqual([
      "no_checkpoint",
    ]);
  });

  test("a history rewritten and sealed anew is caught by a checkpoint, wherever it was kept", async () => {
    const { world, db, checkpoint } = await openStory();
    await asOwner(
      db,
      `update journal set actor_id = 'x' where ${approval};
       delete from leaves; insert into unsealed select position from journal`,
    );
    const taken = { ...world.services, notary: throwawayNotary() };
    await sealJournal(taken);

    expect(codesIn(await verifyJournal(taken))).toEqual([]);
    expect(codesIn(await verifyJournal(taken, { earlier: checkpoint }))).toEqual([
      "journal_rewritten",
    ]);
    const report = await ok(world.operator.post("journal/verification", {}));
    expect(codesIn(report)).toEqual(["journal_rewritten", "gap_not_reconciled"]);
  });
});

describe("a database that is behind its last checkpoint", () => {
  test("what was sent in the lost history is found, and not sent again", async () => {
    const { world, carrier, db, bookingId, caseId } = await openStory();
    const open = await world.cardFor(carrier.name);
    await sealJournal(world.services);
    const restore = await backUp(db);
    await ok(world.decide(open.card, "approve"));
    await world.work();
    await sealJournal(world.services);
    await restore();

    await Promise.all([1, 2].map(() => checkAgainstCheckpoint({ ...world.services })));
    expect(await world.readBooking(bookingId)).toMatchObject({ status: "unknown" });
    const { gaps, sendingPaused } = await ok(world.operator.get("journal"));
    const [first, second] = carrier.ledger.bookings.map(({ reference }) => reference);
    expect(sendingPaused).toBe(true);
    expect(gaps).toMatchObject([
      {
        cause: "behind",
        doubted: [{ id: bookingId, wireReference: first }],
        undecided: [{ id: open.card.id, wireReference: second }],
      },
    ]);

    const files = await download(world, caseId);
    expect(verifyBundle(files).notes).toContainEqual(expect.stringContaining("lost history"));
    expect(textOf(files, "recovery-packet.md")).toContain("## Gaps in the journal");
    expect(textOf(files, "recovery-packet.md") + world.logLines.join()).not.toMatch(/fail/i);

    await world.work(2);
    expect((await world.readBooking(bookingId)).receipt).toMatchObject({ basis: "lookup" });
    expect(carrier.orders()).toHaveLength(2);
    expect(carrier.ledger.bookings).toHaveLength(2);
  });

  test("sending resumes only after a manager has reconciled the gap", async () => {
    const { world, db } = await openStory();
    const { operator, manager, admin } = world;
    const restore = await backUp(db);
    await world.work();
    await sealJournal(world.services);
    await restore();
    await sealJournal(world.services);

    const resume = () => admin.put("workspace/sending", { paused: false });
    const reconcile = (who) => who.post("journal/gaps/1/reconciliation", { account: "Compared." });
    expect((await resume()).body.code).toBe("gap_not_reconciled");
    expect(codesIn(await verifyJournal(world.services))).toContain("gap_not_reconciled");
    expect((await reconcile(operator)).status).toBe(403);
    expect((await ok(reconcile(manager))).reconciled.by.id).toBe(manager.user.id);
    expect((await ok(reconcile(admin))).reconciled.by.id).toBe(manager.user.id);
    expect((await ok(resume())).sendingPaused).toBe(false);

    const report = await ok(operator.post("journal/verification", {}));
    expect(findingsIn(report)).toEqual([]);
    expect(report.notes).toEqual([expect.stringContaining("Test manager reconciled it")]);
  });

  test("after a restore, an order that never went out is proved absent and never sent", async () => {
    const { world, bookingId, carrier } = await openStory();
    const declares = { lookup: true, settlesWithinSeconds: 5, deduplicatesForSeconds: 3600 };
    const deduplicating = await world.addCarrier(declares);
    await world.work();
    const other = await world.approved(deduplicating.name);
    const path = `bookings/${bookingId}/cancellation-proposals`;
    const cancel = await ok(world.operator.post(path, { reason: "Not needed." }));
    await ok(world.decide(cancel, "approve", world.manager));

    await declareGap(world.services, { cause: "restored", checkpoint: null });
    await ok(world.manager.post("journal/gaps/1/reconciliation", { account: "Compared." }));
    await ok(world.admin.put("workspace/sending", { paused: false }));
    await world.work(5);
    expect((await world.readBooking(other.bookingId)).status).toBe("unknown");
    expect((await world.readBooking(bookingId)).cancellations[0].status).toBe("unknown");

    world.clock.advance(600_000);
    await world.work(1);
    expect((await world.readBooking(other.bookingId)).status).toBe("not_booked");
    expect([deduplicating.orders().length, carrier.orders().length]).toEqual([0, 1]);
  });
});
