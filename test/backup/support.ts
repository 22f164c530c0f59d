import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "kysely";
import { pino } from "pino";
import { openAccess } from "../../src/access/open.ts";
import { manualConnector } from "../../src/carriers/manual/connector.ts";
import { openWorkspace } from "../../src/cli/workspace.ts";
import { restoreBackup } from "../../src/desk/backup/restore.ts";
import { checkAgainstCheckpoint } from "../../src/desk/evidence/check-checkpoint.ts";
import { folderNotary } from "../../src/evidence/log/notary.ts";
import { apiRoutes } from "../../src/http/api.ts";
import { buildServer } from "../../src/http/server.ts";
import { openRestoreTarget } from "../../src/store/backup/restore.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { caller } from "../support/http.ts";
import { unmigratedStoreSettings } from "../support/store.ts";

const log = pino({ enabled: false });

/** With no tables, on whichever engine the tests are running on. */
export const newStoreSettings = () => unmigratedStoreSettings();

export function requestBackup(url, { headers }, signal?) {
  return fetch(`${url}/api/v1/backups`, { method: "POST", headers, signal });
}

export async function backupOf(world) {
  const response = await requestBackup(world.url, world.admin);
  if (!response.ok) throw new Error(await response.text());
  return Buffer.from(await response.arrayBuffer());
}

/** A store to restore into, on the clock and the connectors of the world that it stands in for. */
export async function openTarget(world?) {
  const { clock = databaseClock, connectors = [manualConnector] } = world ?? {};
  const settings = await newStoreSettings();
  const store = await openRestoreTarget(settings);
  const { db } = store;
  const parts = { clock, connectors, log, timeZone: "UTC", notary: folderNotary(settings) };
  const services = { ...parts, db };
  const closers = [() => store.close(), settings.remove];

  async function restore(bytes, options = {}) {
    const path = join(settings.dataDir, "backup.gz");
    await writeFile(path, bytes);
    const file = { path, name: "The file" };
    const restored = await restoreBackup(services, { file, evidence: settings, ...options });
    await checkAgainstCheckpoint(services);
    return restored;
  }

  /** The API with no workers. `as` calls it with the token of one of the old world's people. */
  async function serve() {
    const workspace = await openWorkspace({ ...parts, store });
    const access = await openAccess({ db, clock });
    const routes = apiRoutes({ access, services: workspace.services });
    const server = await buildServer({ access, logger: log, routes });
    const url = await server.listen({ host: "127.0.0.1", port: 0 });
    closers.unshift(() => server.close());
    return { url, as: ({ headers }) => caller(url, headers) };
  }

  async function close() {
    for (const closer of closers) await closer();
  }
  return { settings, db, services, restore, serve, close };
}

export async function rowsOf(db, query) {
  return (await sql.raw(query).execute(db)).rows;
}

/** Found and read another way than a backup does it, generated columns included. */
export async function contentsOf(db) {
  const tables = await rowsOf(db, "select tablename from pg_tables where schemaname = 'public'");
  const contents = {};
  for (const { tablename } of tables) {
    const rows = await rowsOf(db, `select md5(whole::text) as hash from "${tablename}" whole`);
    contents[tablename] = rows.map(({ hash }) => hash).sort();
  }
  return contents;
}

export const linesIn = (bytes) =>
  gunzipSync(bytes)
    .toString()
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const rowsIn = (bytes, table) =>
  linesIn(bytes).flatMap((line) => (line.table === table ? line.rows : []));

const textOf = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
export const zipped = (lines) => gzipSync(textOf(lines));

/** Changed, and given an ending that agrees with the change. */
export function rewritten(bytes, edit) {
  const lines = linesIn(bytes).slice(0, -1);
  edit(lines);
  const sha256 = createHash("sha256").update(textOf(lines)).digest("hex");
  return zipped([...lines, { sha256 }]);
}
