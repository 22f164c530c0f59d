import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "../../scripts/free-port.ts";
import { unprivilegedAccount } from "../../scripts/postgres.ts";

/** Starts PgBouncer before a server, in transaction mode and otherwise as it comes. */
export async function startPgBouncer(serverUrl: string, settings = "") {
  const server = new URL(serverUrl);
  const port = await freePort();
  const home = mkdtempSync(join(tmpdir(), "scx-pgbouncer-"));
  chmodSync(home, 0o755);
  writeFileSync(join(home, "users"), `"${server.username}" "${server.password}"\n`);
  const lines = [
    "[databases]",
    `* = host=${server.hostname} port=${server.port}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_file = users",
    "pool_mode = transaction",
    settings,
  ];
  writeFileSync(join(home, "pgbouncer.ini"), lines.join("\n"));

  // Debian puts it in a folder that only root has on the PATH.
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("pgbouncer", ["pgbouncer.ini"], { cwd: home, env, ...unprivilegedAccount() });
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes("process up")) resolve(null);
    });
    child.once("error", reject).once("exit", () => reject(new Error(log)));
  });

  return {
    /** The address of the same database, through the pooler. */
    before: (databaseUrl: string) => Object.assign(new URL(databaseUrl), { port }).href,
    async stop() {
      child.kill("SIGKILL");
      await once(child, "close");
      rmSync(home, { recursive: true });
    },
  };
}
