import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { databaseClock } from "../../src/store/clock.ts";
import { appendToJournal, readStream } from "../../src/store/journal.ts";
import { migrate, thisRelease } from "../../src/store/migrate.ts";
import { openStore, type Store } from "../../src/store/open.ts";
import { freshStoreSettings, openTestStore } from "../support/store.ts";
import { event, gate, startWriter } from "./support.ts";

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const select = async (value) => (await sql`select ${value} as v`.execute(store.db)).rows[0].v;

describe("values", () => {
  const moment = new Date("2027-01-05T09:00:00.123Z");

  test.each([
    ["int8", Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
    ["timestamptz", moment, moment],
    ["timestamptz", "2027-01-05T04:00:00.123-05:00", moment],
    ["jsonb", { a: [1, "é"] }, { a: [1, "é"] }],
    ["jsonb", '[{"a":1}]', [{ a: 1 }]],
    ["jsonb", '"text"', "text"],
    ["text[]", ['a"b', "c,d", "NULL"], ['a"b', "c,d", "NULL"]],
    ["text", "\uFEFFSète 🚢", "\uFEFFSète 🚢"],
    ["bytea", Buffer.from([0, 255]), Buffer.from([0, 255])],
  ])("%s given as %j", async (type, given, expected) => {
    expect(await select(sql`${given}::${sql.raw(type)}`)).toEqual(expected);
  });

  test("an int8 too large for a number is an error, not a rounded value", async () => {
    await expect(select(sql`9007199254740993::int8`)).rejects.toThrow("too large to read exactly");
  });

  test("the clock moves on inside a transaction", async () => {
    await store.db.transaction().execute(async (tx) => {
      const first = await databaseClock.now(tx);
      expect(new Date(first).toISOString()).toBe(first);
      await expect.poll(async () => (await databaseClock.now(tx)) > first).toBe(true);
    });
  });
});

describe("transactions", () => {
  test("a query or transaction that goes round the open one throws", async () => {
    const around = [() => select(1), () => store.db.transaction().execute(async () => {})];
    for (const goRound of around) {
      await expect(store.db.transaction().execute(goRound)).rejects.toThrow("Run it on `tx`");
    }
  });

  test("work that outlives the transaction it began in may query", async () => {
    const committed = gate();
    const { later } = await store.db.transaction().execute(async () => ({
      later: committed.opened.then(() => select(sql`7`)),
    }));
    committed.open();
    expect(await later).toBe(7);
  });

  test("another caller's query never joins an open transaction", async () => {
    const written = gate();
    const asked = gate();
    const doomed = store.db.transaction().execute(async (tx) => {
      await appendToJournal(tx, [event("doomed")]);
      written.open();
      await asked.opened;
      await sql`select 1`.execute(tx);
      throw new Error("changed my mind");
    });
    await written.opened;
    const seen = readStream(store.db, "doomed");
    asked.open();
    await expect(doomed).rejects.toThrow("changed my mind");
    expect(await seen).toEqual([]);
  });

  test("a swallowed error does not pass for a commit", async () => {
    const careless = store.db.transaction().execute(async (tx) => {
      await sql`select 1 / 0`.execute(tx).catch(() => {});
    });
    await expect(careless).rejects.toThrow("aborted");
  });

  test("every acknowledged commit survives kill -9, and none is torn", async () => {
    const settings = await freshStoreSettings();
    onTestFinished(settings.remove);
    const acknowledged = await (await startWriter(settings, 100)).kill();

    const { db, close } = await openStore(settings);
    const [left, right] = [await readStream(db, "left"), await readStream(db, "right")];
    await close();
    expect(left.length).toBeGreaterThanOrEqual(acknowledged);
    expect(right.map((entry) => entry.data)).toEqual(left.map((entry) => entry.data));
  });
});

describe("migrations", () => {
  const nextRelease = (added) => ({
    version: "99.0.0",
    migrations: { ...thisRelease.migrations, ...added },
  });

  test("an upgrade that fails part-way leaves the store as it was", async () => {
    const broken = nextRelease({ "998-fine": "create table fine ()", "999-bad": "select 1 / 0" });
    await expect(migrate(store.db, broken)).rejects.toThrow("division by zero");
    expect(await select(sql`to_regclass('fine')`)).toBeNull();
    await migrate(store.db);
  });

  test("servers upgrade together, and the older release is then refused by name", async () => {
    const settings = await freshStoreSettings();
    onTestFinished(settings.remove);
    const { db, close } = await openStore(settings);
    const newer = nextRelease({ "999-later": "create table later ()" });
    await Promise.all([1, 2, 3, 4].map(() => migrate(db, newer)));
    await close();

    // Twice, because a refusal must not keep the store locked.
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(openStore(settings)).rejects.toMatchObject({
        refusal: { code: "store_too_new", message: expect.stringMatching(/99\.0\.0.*999-later/) },
      });
    }
  });
});
