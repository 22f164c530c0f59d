import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { sql } from "kysely";
import { describe, test } from "vitest";
import { takeLock } from "../../src/store/locks.ts";
import { openPostgres } from "../../src/store/postgres.ts";
import { freshStoreSettings, testServerUrl } from "../support/store.ts";
import { startPgBouncer } from "./pgbouncer.ts";
import { gate } from "./support.ts";

const silenceMs = 4000;

/** A line to the database that can stop carrying bytes, with both of its ends left open. */
async function openLine(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const database = { host: url.hostname, port: Number(url.port) };
  const sockets: Socket[] = [];
  const state = { isDeadToNewcomers: false, bytesMax: Number.POSITIVE_INFINITY };
  const wentDead = gate();

  function goDead() {
    for (const socket of sockets) socket.unpipe().pause();
    wentDead.open();
  }
  /** Lets a little of what the database says through, ten times a second. */
  function trickle() {
    const [near, far] = sockets.slice(-2);
    far.unpipe().pause();
    const timer = setInterval(() => near.write(far.read(1000) ?? ""), 100);
    return () => {
      clearInterval(timer);
      far.pipe(near);
    };
  }

  const server = createServer((near) => {
    const far = connect(database);
    for (const socket of [near, far]) {
      sockets.push(socket.on("error", () => {}));
      if (state.isDeadToNewcomers) continue;
      socket.pipe(socket === near ? far : near);
      socket.on("data", () => socket.bytesRead > state.bytesMax && goDead());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.host = `127.0.0.1:${server.address().port}`;

  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { url: url.href, state, goDead, trickle, wentDead: wentDead.opened, close };
}

/** Two servers on one database, the first of them over a line that can go dead. */
async function twoServers(onTestFinished, route = "direct") {
  const settings = await freshStoreSettings();
  const pooler = route === "pooled" ? await startPgBouncer(settings.databaseUrl) : null;
  const databaseUrl = pooler?.before(settings.databaseUrl) ?? settings.databaseUrl;
  const line = await openLine(databaseUrl);
  const remote = await openPostgres(line.url, silenceMs);
  const local = await openPostgres(databaseUrl, silenceMs);
  onTestFinished(async () => {
    line.close();
    await Promise.all([remote.close(), local.close()]);
    await pooler?.stop();
    await settings.remove();
  });
  return { line, remote: remote.db, local: local.db };
}

const one = async (db) => (await sql`select 1 as one`.execute(db)).rows[0].one;

/** Finds the connections whose statement has run for longer than any limit would let it be silent. */
const longRunning = sql`
  select from pg_stat_activity
  where datname = current_database() and backend_type = 'client backend' and state = 'active'
    and query_start < clock_timestamp() - ${2.2 * silenceMs}::int * interval '1 ms'`;

const countLongRunning = async (db) => (await longRunning.execute(db)).rows.length;

const largeStatement = sql`select length(${"x".repeat(20_000_000)}::text)`;
const largeResult = sql`select repeat('x', 1000) from generate_series(1, 100000)`;

// Each of these waits out a limit, so they wait together.
describe.runIf(testServerUrl).concurrent("silence on a PostgreSQL connection", () => {
  test.for(["direct", "pooled"])(
    "a %s connection that goes dead is replaced",
    async (route, context) => {
      const { line, remote } = await twoServers(context.onTestFinished, route);
      await one(remote);
      line.goDead();
      await context.expect(one(remote)).rejects.toThrow("stopped answering");
      context.expect(await one(remote)).toBe(1);
    },
  );

  test("a database that answers nobody fails the open transaction", async (context) => {
    const { line, remote } = await twoServers(context.onTestFinished);
    const stuck = remote.transaction().execute(async (tx) => {
      line.state.isDeadToNewcomers = true;
      line.goDead();
      await one(tx);
    });
    await context.expect(stuck).rejects.toThrow();
    line.state.isDeadToNewcomers = false;
    context.expect(await one(remote)).toBe(1);
  });

  test("a slow migration is left to finish, and other servers wait for it", async (context) => {
    const { remote, local } = await twoServers(context.onTestFinished);
    await sql`create table finished ()`.execute(local);
    const locked = gate();
    const migration = remote.transaction().execute(async (tx) => {
      await takeLock(tx, "schema");
      locked.open();
      await sql`do $$ begin
        while not exists (select from finished) loop perform pg_sleep(0.1); end loop;
      end $$`.execute(tx);
    });
    await locked.opened;
    const waiter = local.transaction().execute((tx) => takeLock(tx, "schema"));
    const finishing = context.expect
      .poll(() => countLongRunning(local), { interval: 250 })
      .toBe(2)
      .then(() => sql`insert into finished default values`.execute(local));
    await context.expect(Promise.all([migration, waiter, finishing])).resolves.toHaveLength(3);
  });

  test("a large result that arrives slowly is left to arrive", async (context) => {
    const { line, remote, local } = await twoServers(context.onTestFinished);
    await one(remote);
    const stopTrickling = line.trickle();
    const reading = sql`select repeat('x', 1000) from generate_series(1, 50000)`.execute(remote);
    await context.expect.poll(() => countLongRunning(local), { interval: 250 }).toBe(1);
    stopTrickling();
    context.expect((await reading).rows).toHaveLength(50_000);
  });

  test.for([
    ["sending a large statement", largeStatement, "direct"],
    ["reading a large result", largeResult, "direct"],
    ["sending a large statement to a pooler", largeStatement, "pooled"],
    ["reading a large result from a pooler", largeResult, "pooled"],
  ])("a server that stops while %s loses its locks", async ([, statement, route], context) => {
    const { line, remote, local } = await twoServers(context.onTestFinished, route);
    line.state.bytesMax = 1_000_000;
    const stuck = remote.transaction().execute(async (tx) => {
      await takeLock(tx, "policy");
      await statement.execute(tx);
    });
    stuck.catch(() => {});
    await line.wentDead;
    line.state.isDeadToNewcomers = true;

    const getsLock = () =>
      local.transaction().execute((tx) => takeLock(tx, "policy").then(() => 1));
    await context.expect.poll(getsLock).toBe(1);
  });
});
