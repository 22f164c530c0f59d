import fs from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { appendToJournal, readStream } from "../../src/store/journal.ts";
import { openStore, type Store } from "../../src/store/open.ts";
import { emptyDataDir, freshEmbeddedSettings, testServerUrl } from "../support/store.ts";
import { event, startWriter } from "./support.ts";

describe.skipIf(testServerUrl)("an open embedded store", () => {
  let store: Store;
  let settings: Awaited<ReturnType<typeof freshEmbeddedSettings>>;
  beforeAll(async () => {
    settings = await freshEmbeddedSettings();
    store = await openStore(settings);
  });
  afterAll(() => store.close().then(settings.remove));

  /** The inodes of the files that were synced during the action. */
  async function syncedDuring(action: () => Promise<unknown>) {
    const inodes: number[] = [];
    const { fsyncSync } = fs;
    const spy = vi.spyOn(fs, "fsyncSync").mockImplementation((fd) => {
      inodes.push(fs.fstatSync(fd).ino);
      fsyncSync(fd);
    });
    await action().finally(() => spy.mockRestore());
    return inodes;
  }

  async function inodeOf(path: ReturnType<typeof sql<string>>) {
    const { file } = await store.db.selectNoFrom(path.as("file")).executeTakeFirstOrThrow();
    return fs.statSync(join(settings.dataDir, "store", file)).ino;
  }

  const commit = () => store.db.transaction().execute((tx) => appendToJournal(tx, [event("s")]));

  test("syncs the write-ahead log before it acknowledges each commit", async () => {
    for (let count = 0; count < 20; count++) {
      const synced = await syncedDuring(commit);
      const log = await inodeOf(sql`'pg_wal/' || pg_walfile_name(pg_current_wal_lsn())`);
      expect(synced).toContain(log);
    }
  });

  test("maintenance checkpoints once the log has grown, which syncs the tables", async () => {
    await commit();
    await sql`select pg_logical_emit_message(true, 'filler', repeat('x', 1 << 20))
              from generate_series(1, 65)`.execute(store.db);
    const synced = await syncedDuring(store.maintain);
    expect(synced).toContain(await inodeOf(sql`pg_relation_filepath('journal')`));
  });

  test("maintenance analyses, and stops a busy table from growing", async () => {
    await sql`create table busy as select n from generate_series(1, 5000) n`.execute(store.db);
    const sizes = [];
    for (let round = 0; round < 4; round++) {
      await sql`update busy set n = n + 1`.execute(store.db);
      await store.maintain();
      const { rows } = await sql`select pg_relation_size('busy') as bytes`.execute(store.db);
      sizes.push(rows[0].bytes);
    }
    expect(Math.max(...sizes)).toBeLessThan(sizes[0] * 1.1);
    const { rows } = await sql`select attname from pg_stats where tablename = 'busy'`.execute(
      store.db,
    );
    expect(rows).toEqual([{ attname: "n" }]);
  });

  test("lets the event loop turn between transactions", async () => {
    for (let count = 0; count < 5; count++) {
      const turned = vi.fn();
      setImmediate(turned);
      await commit();
      expect(turned).toHaveBeenCalled();
    }
  });

  test("still answers after thousands of failed statements", async () => {
    for (let count = 0; count < 5000; count++) {
      await expect(sql`select 1 / ${0}`.execute(store.db)).rejects.toMatchObject({ code: "22012" });
    }
    await commit();
  });

  test("refuses a second opener in the same process", async () => {
    await expect(openStore(settings)).rejects.toMatchObject({ refusal: { code: "store_in_use" } });
  });
});

describe.skipIf(testServerUrl)("opening an embedded store", () => {
  test("is refused while another process holds it, and allowed once that is killed", async () => {
    const settings = await freshEmbeddedSettings();
    onTestFinished(settings.remove);
    const writer = await startWriter(settings, 1);

    const refused = await openStore(settings).catch((error) => error);
    await writer.kill();
    expect(refused.refusal).toMatchObject({
      code: "store_in_use",
      message: expect.stringMatching(/running server.*holds the store/),
    });

    const store = await openStore(settings);
    expect(await readStream(store.db, "left")).not.toEqual([]);
    await store.close();
  });

  test("starts afresh after a first start that was cut short", async () => {
    const { dataDir, remove } = await emptyDataDir();
    onTestFinished(remove);
    fs.mkdirSync(join(dataDir, "store.new"));
    fs.writeFileSync(join(dataDir, "store.new", "PG_VERSION"), "half");

    const store = await openStore({ dataDir });
    expect(await readStream(store.db, "policy")).toEqual([]);
    await Promise.all([store.close(), store.close()]);
    expect(fs.readdirSync(dataDir).sort()).toEqual(["store", "store.lock"]);
  });
});
