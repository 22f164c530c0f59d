import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { startPostgres } from "../../scripts/postgres.ts";
import type { StoreSettings } from "../../src/store/open.ts";
import type { Send } from "../../test/chaos/paperwork.ts";
import { clientOf } from "./client.ts";

export interface Workspace extends StoreSettings {
  token: string;
  env: NodeJS.ProcessEnv;
}

export interface Running {
  url: string;
  token: string;
  pid: number;
  send: Send;
}

/** A new workspace with an admin's token, set up by the built command. Nothing is tuned. */
export async function withWorkspace<Result>(
  { store, config = {} }: { store: "embedded" | "postgres"; config?: object },
  use: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const dataDir = await mkdtemp(join(tmpdir(), "scx-bench-"));
  const postgres = store === "postgres" ? await startPostgres() : undefined;
  try {
    const databaseUrl = postgres?.url;
    const SCX_CONFIG = join(dataDir, "config.json");
    await writeFile(SCX_CONFIG, JSON.stringify(config));
    const env = { SCX_DATA_DIR: dataDir, DATABASE_URL: databaseUrl, SCX_CONFIG };

    const scx = (...args: string[]) =>
      promisify(execFile)(process.execPath, ["dist/cli.js", ...args], { env });
    await scx("user", "add", "admin@example.com", "--role", "admin");
    const { stdout } = await scx("token", "create", "admin@example.com");
    return await use({ dataDir, databaseUrl, env, token: stdout.trim() });
  } finally {
    await postgres?.stop();
    await rm(dataDir, { recursive: true, force: true });
  }
}

const serve = ["dist/cli.js", "serve", "--port", "0"];

/** Node's own flags pass through, so `node --cpu-prof … bench/main.ts` profiles the server too. */
const profiling = process.execArgv.filter((flag) => flag.startsWith("--cpu-prof"));

export async function withServer<Result>(
  { env, token }: Workspace,
  use: (server: Running) => Promise<Result>,
  command = serve,
): Promise<Result> {
  const child = spawn(process.execPath, [...profiling, ...command], { env });
  const closed = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => {
    log = `${log}${text}`.slice(-4000);
  });
  try {
    for await (const line of createInterface(child.stdout)) {
      const url = /running at (\S+)/.exec(line)?.[1];
      if (url && child.pid) {
        return await use({ url, token, pid: child.pid, send: clientOf(url, token) });
      }
    }
    throw new Error(`The server did not start:\n${log}`);
  } finally {
    child.kill();
    await closed;
  }
}

export async function withDatabase<Result>(
  { databaseUrl }: Workspace,
  use: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  return use(client).finally(() => client.end());
}

export interface ImportReport {
  status: string;
  reason: string | null;
  rows: number;
  shipments: number;
  casesOpened: number;
}

/** From the first byte of the upload until the import is done. */
export async function importFile(server: Running, file: Buffer | string, mapping?: object) {
  const form = new FormData();
  if (mapping) form.set("mapping", JSON.stringify(mapping));
  form.set("file", new Blob([Buffer.from(file)]), "bench");
  const headers = { authorization: `Bearer ${server.token}` };
  const answer = await fetch(`${server.url}/api/v1/imports`, {
    method: "POST",
    headers,
    body: form,
  });
  if (!answer.ok) throw new Error(await answer.text());
  const { id } = (await answer.json()) as { id: string };

  for (;;) {
    const report = await server.send<ImportReport>(`GET imports/${id}`);
    if (report.status === "done") return report;
    assert.equal(report.status, "running", report.reason ?? "");
    await sleep(100);
  }
}
