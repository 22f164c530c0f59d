import { sql } from "kysely";
import pg from "pg";
import { afterAll, beforeAll, describe, test } from "vitest";
import { loadSnapshot } from "../../src/store/backup/restore.ts";
import { withSnapshot } from "../../src/store/backup/snapshot.ts";
import { appendToJournal, readStream } from "../../src/store/journal.ts";
import { takeLock } from "../../src/store/locks.ts";
import { migrate, thisRelease } from "../../src/store/migrate.ts";
import { openStore } from "../../src/store/open.ts";
import { openPostgres } from "../../src/store/postgres.ts";
import { runPrepared } from "../../src/store/prepared.ts";
import { freshStoreSettings, testServerUrl } from "../support/store.ts";
import { startPgBouncer } from "./pgbouncer.ts";
import { event, gate } from "./support.ts";

// Several of these wait out a limit, so they wait together.
describe.runIf(testServerUrl).concurrent("through PgBouncer in transaction mode", () => {
  let pooler: Awaited<ReturnType<typeof startPgBouncer>>;
  beforeAll(async () => {
    pooler = await startPgBouncer(testServerUrl);
  });
  afterAll(() => pooler.stop());

  /** A new database. All that `open` opens is closed with the test. */
  async function newDatabase({ onTestFinished }, through = pooler) {
    const { dataDir, databaseUrl: direct, remove } = await freshStoreSettings();
    const databaseUrl = through.before(direct);
    const stores = [];
    onTestFinished(async () => {
      await Promise.all(stores.map((store) => store.close()));
      await remove();
    });
    const keep = (store) => stores.push(store) && store.db;
    return {
      direct,
      pooled: databaseUrl,
      open: (silenceMs?: number) => openPostgres(databaseUrl, silenceMs).then(keep),
      start: (url = databaseUrl) => openStore({ dataDir, databaseUrl: url }).then(keep),
    };
  }

  test("servers start together, share statements, and back up and restore", async (context) => {
    const [source, target] = [await newDatabase(context), await newDatabase(context)];
    const servers = await Promise.all([source.start(), source.start()]);
    const numbers = Array.from({ length: 20 }, (_, n) => n);
    const echo = async (n) => (await runPrepared(servers[n % 2], "select $1::int as n", n))[0].n;
    context.expect(await Promise.all(numbers.map(echo))).toEqual(numbers);

    await servers[0].transaction().execute((tx) => appendToJournal(tx, [event("kept")]));
    const restored = await target.open();
    await withSnapshot(servers[1], async (snapshot) => {
      await restored.transaction().execute((tx) => loadSnapshot(tx, snapshot, thisRelease));
    });
    context.expect(await readStream(restored, "kept")).toHaveLength(1);
  });

  test("the time limits hold for our statements, and for nobody else's", async (context) => {
    const { open, pooled } = await newDatabase(context);
    const db = await open();
    const limits = `select current_setting('lock_timeout') as lock,
      current_setting('idle_in_transaction_session_timeout') as idle`;
    const read = async (on) => (await sql.raw(limits).execute(on)).rows;
    const ours = [{ lock: "15s", idle: "10s" }];
    context.expect(await read(db)).toEqual(ours);
    context.expect(await db.transaction().execute(read)).toEqual(ours);
    await context.expect(sql`select 1 / 0`.execute(db)).rejects.toThrow("division by zero");
    context.expect(await read(db)).toEqual(ours);

    const other = new pg.Client(pooled);
    await other.connect();
    const { rows } = await other.query(limits).finally(() => other.end());
    context.expect(rows).toEqual([{ lock: "0", idle: "0" }]);
  });

  test("a frozen server loses its locks", async (context) => {
    const { open } = await newDatabase(context);
    const [frozen, healthy] = [await open(2000), await open()];
    const [locked, thawed] = [gate(), gate()];
    const stuck = frozen.transaction().execute(async (tx) => {
      await takeLock(tx, "policy");
      locked.open();
      await thawed.opened;
    });
    await locked.opened;
    await healthy.transaction().execute((tx) => takeLock(tx, "policy"));
    thawed.open();
    await context.expect(stuck).rejects.toThrow();
  });

  test.for([
    ["with backends to spare", ""],
    ["while others queue for its backend", "default_pool_size = 1"],
  ])("a slow statement is left to finish %s", async ([, settings], context) => {
    const own = await startPgBouncer(testServerUrl, settings);
    context.onTestFinished(own.stop);
    const db = await (await newDatabase(context, own)).open(2000);
    const slow = () => sql`select pg_sleep(4)`.execute(db);
    await context.expect(Promise.all([slow(), slow()])).resolves.toHaveLength(2);
  });

  test.for(["pooled", "direct"])(
    "a %s upgrade is refused while an older server asks for work, and not once it has stopped",
    async (route, context) => {
      const database = await newDatabase(context);
      const migrations = Object.fromEntries(Object.entries(thisRelease.migrations).slice(0, -1));
      await migrate(await database.open(), { ...thisRelease, migrations });

      const older = new pg.Client({ connectionString: database.pooled, application_name: "scx" });
      await older.connect();
      const poll = () => older.query("/* scx schema 1 */ /* via pooler 1 */ select 2");
      await poll();
      const polling = setInterval(poll, 1000);
      const refused = await database.start(database[route]).catch((error) => error.refusal);
      clearInterval(polling);
      await older.end();
      context.expect(refused.code).toBe("older_server_running");

      const db = await database.start(database[route]);
      context.expect(await readStream(db, "none")).toEqual([]);
    },
  );
});
