import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "kysely";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { verifyJournal } from "../../src/desk/evidence/verify-journal.ts";
import { signCheckpoint } from "../../src/evidence/log/checkpoint.ts";
import { ensureSigningKey, signingKeyPath } from "../../src/evidence/log/key-file.ts";
import { newSigningKey, publicKeyOf } from "../../src/evidence/log/signing.ts";
import { loadSnapshot } from "../../src/store/backup/restore.ts";
import { withSnapshot } from "../../src/store/backup/snapshot.ts";
import { migrate, thisRelease } from "../../src/store/migrate.ts";
import { codesIn } from "../evidence/support.ts";
import { ok, openWorld } from "../support/world.ts";
import {
  backupOf,
  contentsOf,
  linesIn,
  openTarget,
  requestBackup,
  rewritten,
  rowsIn,
  rowsOf,
  zipped,
} from "./support.ts";

const world = await openWorld();
afterAll(world.close);
const { db } = world.services;
const carrier = await world.addCarrier({ lookup: true });
await world.approved(carrier.name);
await world.work();
await world.lateShipment({ destination: "Line\u2028and\u2029paragraph \\ 'é' \"🚢\"" });
const backup = await backupOf(world);

async function target() {
  const opened = await openTarget(world);
  onTestFinished(opened.close);
  return opened;
}

const releaseWith = (more) => ({
  ...thisRelease,
  migrations: { ...thisRelease.migrations, ...more },
});

test("every table, value, sequence and guard comes back, in tables that nobody has listed", async () => {
  const release = releaseWith({
    "900-awkward": `
      create sequence "Not called";
      create table "Odd one" (
        id bigint generated always as identity primary key, "2" text, "1" text,
        twin bigint references "Odd one", case_id text collate "C" references cases,
        loose json, tight jsonb, bytes bytea, at timestamptz, list text[], ratio float8, span interval
      );
      insert into "Odd one" ("1") values ('put here by the migration');`,
  });
  const [source, copy] = [await target(), await target()];
  await source.restore(backup, { release });
  await sql`
    insert into "Odd one" ("1", "2", twin, loose, tight, bytes, at, list, ratio, span) values
      ('', null, 3, ${'{"b": 1,\n "a": "\\u0000", "a": 2}'}, 'null', '', 'infinity', '{}', 'NaN', '1 mon'),
      (${"a\r\n\t\\N"}, 'null', 2, 'null', '[12345678901234567890.10]', ${randomBytes(3_000_000)},
        '2027-01-04 09:00:00.123456+05', '{NULL,"NULL","a,\\"b"}', 0.1::float8 + 0.2, '-1 day +2 hours')
  `.execute(source.db);
  await sql`select setval('"Not called"', 71, false)`.execute(source.db);

  await withSnapshot(source.db, async (snapshot) => {
    await copy.db.transaction().execute((tx) => loadSnapshot(tx, snapshot, release));
  });

  const [before, after] = [await contentsOf(source.db), await contentsOf(copy.db)];
  expect(after).toEqual({ ...before, migrations: expect.anything() });
  expect([after["Odd one"].length, after.bookings.length]).toEqual([3, 1]);

  const guards = `
    select conname as name, pg_get_constraintdef(oid) as state from pg_constraint
    where connamespace = 'public'::regnamespace
    union all select tgname, tgenabled::text from pg_trigger where not tgisinternal order by 1, 2`;
  expect(await rowsOf(copy.db, guards)).toEqual(expect.arrayContaining(await rowsOf(db, guards)));
  await expect(sql`delete from journal`.execute(copy.db)).rejects.toThrow("append-only");
  const next = `insert into "Odd one" default values
    returning id, nextval('"Not called"') as fresh, nextval('case_numbers') as used`;
  const [{ used }] = await rowsOf(source.db, "select nextval('case_numbers') as used");
  expect(await rowsOf(copy.db, next)).toEqual([{ id: 4, fresh: 71, used }]);
});

test("an older backup is loaded at its own level, and then migrated on", async () => {
  const release = releaseWith({
    "900-later": `
      alter table users rename column created_at to joined_at;
      alter table users add column initial text;
      update users set initial = left(name, 1);
      alter table users alter column initial set not null;`,
  });
  const { restore, db } = await target();
  await restore(backup, { release });
  expect(await rowsOf(db, "select distinct initial from users")).toEqual([{ initial: "T" }]);
  await migrate(db, release);
});

describe("a restore that is refused leaves nothing behind", async () => {
  const { restore, db, services, settings, close } = await openTarget(world);
  afterAll(close);
  const lines = linesIn(backup);
  const flipped = (place) => backup.map((byte, each) => (each === place ? byte ^ 4 : byte));
  const inHeader = (changes) => rewritten(backup, ([header]) => Object.assign(header, changes));

  const files = {
    "an empty file": [Buffer.alloc(0), "backup_damaged"],
    "a spreadsheet": [Buffer.from("reference,units\nS-1,4\n"), "not_a_backup"],
    "another gzip file": [gzipSync("reference,units"), "not_a_backup"],
    "an unzipped backup": [gunzipSync(backup), "not_a_backup"],
    "half a backup": [backup.subarray(0, backup.length / 2), "backup_damaged"],
    "all but the last byte": [backup.subarray(0, -1), "backup_damaged"],
    "one bit changed": [flipped(backup.length - 2000), "backup_damaged"],
    "no ending": [zipped(lines.slice(0, -1)), "backup_damaged"],
    "a batch left out": [zipped(lines.filter(({ table }) => table !== "queue")), "backup_damaged"],
    "two backups joined": [Buffer.concat([backup, backup]), "backup_damaged"],
    "a newer format": [inHeader({ format: "scx-backup/3", layout: 1 }), "backup_too_new"],
    "a newer release": [inHeader({ release: "10.0.0" }), "backup_too_new"],
    "an unknown migration": [
      rewritten(backup, ([{ layout }]) => layout.migrations.push("900-later")),
      "backup_too_new",
    ],
    "a column that no migration makes": [
      rewritten(backup, ([{ layout }]) => layout.tables[0].columns.push("mine")),
      "schema_differs",
    ],
  };

  async function expectUntouched() {
    expect(await contentsOf(db)).toEqual({});
    expect(existsSync(join(settings.dataDir, "evidence"))).toBe(false);
  }

  test.each(Object.keys(files))("%s", async (name) => {
    const [bytes, code] = files[name];
    await expect(restore(bytes)).rejects.toMatchObject({ refusal: { code } });
    await expectUntouched();
  });

  test("rows that break a foreign key, or a later migration that fails", async () => {
    const orphaned = rewritten(backup, (all) => {
      all.find(({ table }) => table === "shipments").rows = [];
    });
    await expect(restore(orphaned)).rejects.toThrow("foreign key");
    const release = releaseWith({ "900-later": "select 1 / 0" });
    await expect(restore(backup, { release })).rejects.toThrow("division by zero");
    await expectUntouched();
  });

  test("a folder with another workspace's checkpoint", async () => {
    const { checkpoint } = lines[0].notary;
    await services.notary.keep(signCheckpoint("other", checkpoint, checkpoint.at, newSigningKey()));
    await expect(restore(backup)).rejects.toThrow("evidence of another workspace");
    expect(await contentsOf(db)).toEqual({});
    await services.notary.keep(checkpoint);
  });

  test("so the same store then takes a whole one, and no second", async () => {
    const withStranger = rewritten(backup, (all) => {
      all[0].layout.tables.push({ name: "scratch", columns: ["a"] });
      all.push({ table: "scratch", rows: [["1"]] });
    });
    expect(await restore(withStranger)).toMatchObject({ passedOver: ["scratch"] });
    expect(await verifyJournal(services)).toMatchObject({
      verdict: "satisfied",
      notes: [expect.stringContaining("No manager has reconciled it"), expect.anything()],
    });

    const before = await contentsOf(db);
    await expect(restore(backup)).rejects.toMatchObject({ refusal: { code: "store_not_empty" } });
    expect(await contentsOf(db)).toEqual(before);
  });
});

test("with no copy of the key, a restore makes a new one and journals why", async () => {
  const { db, services, restore, close } = await openTarget(world);
  onTestFinished(close);
  await expect(restore(backup, { key: newSigningKey() })).rejects.toThrow("not the key");

  const { signer, backupSigner, isKeyNew } = await restore(backup);
  expect([isKeyNew, signer === backupSigner]).toEqual([true, false]);
  expect(await rowsOf(db, "select data from journal where type = 'key.replaced'")).toMatchObject([
    { data: { key: publicKeyOf(await services.notary.signingKey()), replaces: backupSigner } },
  ]);
});

test("a folder that outlived its database keeps its key, and its checkpoint shows what was lost", async () => {
  const { restore, services, settings, serve } = await target();
  await world.lateShipment();
  const later = await ok(world.admin.get("journal/checkpoint"));
  const rotated = newSigningKey();
  await ensureSigningKey(signingKeyPath(settings), rotated);
  await services.notary.keep(later);

  const { gap, signer, backupSigner } = await restore(backup);
  expect(gap).toMatchObject({ cause: "restored", checkpoint: later });
  expect(signer).not.toBe(backupSigner);
  expect(publicKeyOf(await services.notary.signingKey())).toBe(publicKeyOf(rotated));
  expect(await services.notary.retiredKeys()).toEqual([later.key]);
  expect(codesIn(await verifyJournal(services))).toEqual([
    "journal_truncated",
    "gap_not_reconciled",
  ]);

  const manager = (await serve()).as(world.manager);
  await ok(manager.post("journal/gaps/1/reconciliation", { account: "Compared." }));
  expect(await ok(manager.post("journal/verification", {}))).toMatchObject({
    verdict: "satisfied",
  });
  expect((await ok(manager.get("journal"))).gaps).toHaveLength(1);
});

describe("taking one", () => {
  test("a snapshot is of one moment, and a booking goes through while it is read", async () => {
    const before = await contentsOf(db);
    const steps = new EventEmitter();
    const counts = {};
    const reading = withSnapshot(db, async ({ batches }) => {
      steps.emit("opened");
      await once(steps, "booked");
      for await (const { table, rows } of batches)
        counts[table] = (counts[table] ?? 0) + rows.length;
    });

    await once(steps, "opened");
    const { bookingId } = await world.approved(carrier.name);
    await world.work();
    expect((await world.readBooking(bookingId)).status).toBe("booked");
    await world.workspace.store.maintain();
    steps.emit("booked");
    await reading;

    for (const table of ["bookings", "cases", "journal", "shipments"]) {
      expect([table, counts[table]]).toEqual([table, before[table].length]);
    }
  });

  test("large rows travel singly, a caller who leaves frees the next, and each is journaled", async () => {
    await sql`
      insert into import_layouts
      select n::text, to_jsonb((select string_agg(md5(n || '.' || m), '') from generate_series(1, 4000) m))
      from generate_series(1, 60) n
    `.execute(db);

    const leaving = new AbortController();
    await requestBackup(world.url, world.admin, leaving.signal);
    const second = await world.admin.post("backups");
    leaving.abort();
    expect([200, "backup_running"]).toContain(second.body.code ?? second.status);
    await expect.poll(async () => (await world.admin.post("backups")).status).toBe(200);

    const bytes = await backupOf(world);
    const batches = linesIn(bytes).filter(({ table }) => table === "import_layouts");
    expect(batches.map(({ rows }) => rows.length)).toEqual(Array(60).fill(1));
    const entry = rowsIn(bytes, "journal").findLast((row) => row.includes("backup.started"));
    expect(entry).toContain(world.admin.user.id);
  });
});
