import { once } from "node:events";
import { createServer } from "node:net";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startPostgres, type ThrowawayPostgres } from "../../scripts/postgres.ts";
import { appendToJournal, readStream } from "../../src/store/journal.ts";
import { takeLock } from "../../src/store/locks.ts";
import { openStore } from "../../src/store/open.ts";
import { refuseOldServer } from "../../src/store/postgres.ts";
import { testServerUrl } from "../support/store.ts";
import { event, gate } from "./support.ts";

const open = (databaseUrl: string) => openStore({ dataDir: "unused", databaseUrl });
const refusalOf = (databaseUrl: string) => open(databaseUrl).catch((error) => error.refusal);

test("a server older than 15 is refused by name", () => {
  expect(() => refuseOldServer("14.11 (Debian)")).toThrow("PostgreSQL 14.11 (Debian). Use 15");
  expect(() => refuseOldServer("9.6.24")).toThrow("9.6.24");
  expect(() => refuseOldServer("15.0")).not.toThrow();
});

describe("a database that cannot be used", () => {
  const hangsUp = createServer((socket) => socket.destroy());
  const address = () => `127.0.0.1:${hangsUp.address().port}`;
  beforeAll(() => once(hangsUp.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => once(hangsUp.close(), "close"));

  test.each([
    ["postgres://scx:hunter2@HOST/db", "database_unreachable"],
    ["postgres://HOST/db?user=scx&password=hunter2", "database_unreachable"],
    ["postgres://scx:hunter2/x@HOST/db", "bad_database_url"],
    ["postgres://HOST/hunter2@HOST/db", "bad_database_url"],
    ["postgres://HOST#hunter2@HOST/db", "bad_database_url"],
    ["mysql://scx:hunter2@HOST/db", "bad_database_url"],
    ["password=hunter2", "bad_database_url"],
  ])("%s is refused without showing the password", async (url, code) => {
    const refusal = await refusalOf(url.replaceAll("HOST", address()));
    expect(refusal.code).toBe(code);
    expect(refusal.message).not.toContain("hunter2");
  });
});

// These restart their server, so they have one to themselves.
describe.runIf(testServerUrl)("on a PostgreSQL server", () => {
  let server: ThrowawayPostgres;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.stop());

  async function openForTest() {
    const store = await open(server.url);
    onTestFinished(store.close);
    return store;
  }

  test("six servers start at once on an empty database", async () => {
    const stores = await Promise.all(Array.from({ length: 6 }, openForTest));
    await stores[0].db.transaction().execute((tx) => appendToJournal(tx, [event("shared")]));
    for (const { db } of stores) expect(await readStream(db, "shared")).toHaveLength(1);
  });

  test("a wrong password is named as the cause, and not shown", async () => {
    const url = new URL(server.url);
    url.password = "hunter2";
    const { message } = await refusalOf(url.href);
    expect(message).toContain("password authentication failed");
    expect(message).not.toContain("hunter2");
  });

  test("a restart fails the open transaction and nothing after it", async () => {
    const { db } = await openForTest();
    await Promise.all([1, 2, 3].map(() => sql`select pg_sleep(0.01)`.execute(db)));
    const interrupted = db.transaction().execute(async (tx) => {
      await appendToJournal(tx, [event("interrupted")]);
      await server.restart();
    });
    await expect(interrupted).rejects.toThrow();
    expect(await readStream(db, "interrupted")).toEqual([]);
  });

  test("one server's commit wakes another, also after an outage", async () => {
    const [writer, other] = [await openForTest(), await openForTest()];
    const [own, woken] = [vi.fn(), vi.fn()];
    const stops = [writer.watchCommits(own), other.watchCommits(woken)];

    async function expectWakeUp() {
      // Each is woken once when it begins to listen.
      for (const listener of [own, woken]) await expect.poll(() => listener).toHaveBeenCalled();
      woken.mockClear();
      await writer.db.transaction().execute((tx) => appendToJournal(tx, [event("news")]));
      await expect.poll(() => woken).toHaveBeenCalled();
    }
    await expectWakeUp();
    await server.crash();
    for (const listener of [own, woken]) listener.mockClear();
    await server.restart();
    await expectWakeUp();
    await Promise.all(stops.map((stop) => stop()));
  });

  test("a frozen server loses its locks, and its transaction", async () => {
    const [frozen, healthy] = [await openForTest(), await openForTest()];
    const [locked, thawed] = [gate(), gate()];
    const stuck = frozen.db.transaction().execute(async (tx) => {
      await takeLock(tx, "policy");
      await appendToJournal(tx, [event("frozen")]);
      locked.open();
      await thawed.opened;
    });

    await locked.opened;
    await healthy.db.transaction().execute((tx) => takeLock(tx, "policy"));
    thawed.open();
    await expect(stuck).rejects.toThrow();
    expect(await readStream(frozen.db, "frozen")).toEqual([]);
  });
});
