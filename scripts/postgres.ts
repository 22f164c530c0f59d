import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./free-port.ts";

export interface ThrowawayPostgres {
  url: string;
  /** Ends the server with no clean shutdown, keeping its data. */
  crash(): Promise<void>;
  /** Drops every connection and comes back on the same port. It also undoes `crash`. */
  restart(): Promise<void>;
  /** Ends the server and removes its data. */
  stop(): Promise<void>;
}

/**
 * Starts a PostgreSQL server on a free loopback port, in a temporary folder. Each of `files` is
 * added to the file of that name in its data folder.
 */
export async function startPostgres(
  parentFolder = tmpdir(),
  files: Record<string, string> = {},
): Promise<ThrowawayPostgres> {
  const home = fs.mkdtempSync(join(parentFolder, "scx-postgres-"));
  const data = join(home, "data");
  const password = randomUUID();
  const port = await freePort();
  const account = unprivilegedAccount();

  async function run(program: string, ...args: string[]): Promise<void> {
    await promisify(execFile)(pathOf(program), args, { cwd: home, ...account });
  }
  const control = (...args: string[]) => run("pg_ctl", "-D", data, "-l", "log", "-w", ...args);
  const crash = () => control("stop", "--mode=immediate");
  async function stop(): Promise<void> {
    if (fs.existsSync(join(data, "postmaster.pid"))) await crash();
    fs.rmSync(home, { recursive: true, force: true });
  }

  try {
    fs.writeFileSync(join(home, "password"), password, { mode: 0o644 });
    if (account) fs.chownSync(home, account.uid, account.gid);
    await run("initdb", "-D", data, ...initdbOptions);
    fs.appendFileSync(join(data, "postgresql.conf"), settingsFor(port));
    for (const [name, text] of Object.entries(files)) {
      fs.appendFileSync(join(data, name), text, { mode: 0o600 });
      if (account) fs.chownSync(join(data, name), account.uid, account.gid);
    }
    await control("start");
  } catch (error) {
    await stop();
    throw error;
  }

  const url = `postgres://scx:${password}@127.0.0.1:${port}/postgres`;
  return { url, crash, restart: () => control("restart", "--mode=fast"), stop };
}

const initdbOptions = [
  "--username=scx",
  "--pwfile=password",
  "--auth=scram-sha-256",
  "--encoding=UTF8",
  "--no-sync",
  // Most servers sort text by language and the embedded store by byte, so tests meet both orders.
  "--locale=C",
  "--locale-provider=icu",
  "--icu-locale=en-US",
];

function settingsFor(port: number): string {
  return `
    port = ${port}
    listen_addresses = '127.0.0.1'
    unix_socket_directories = ''
    max_connections = 300
  `;
}

/** PostgreSQL, like PgBouncer, refuses to run as root. */
export function unprivilegedAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** Debian keeps the server's programs off the PATH, in one folder a version. */
function pathOf(program: string): string {
  const debian = "/usr/lib/postgresql";
  const versions = fs.existsSync(debian) ? fs.readdirSync(debian) : [];
  const newest = versions
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => join(debian, version, "bin"))
    .find((folder) => fs.existsSync(join(folder, "initdb")));
  return newest ? join(newest, program) : program;
}
