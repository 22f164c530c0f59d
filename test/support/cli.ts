import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { StoreSettings } from "../../src/store/open.ts";

type Environment = Record<string, string | undefined>;

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Starts the built `scx`, as one process, so that a signal sent to it reaches the command. */
export function spawnCli(args: string[], env: Environment = {}) {
  return spawn(process.execPath, ["dist/cli.js", ...args], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
}

/** Runs `scx` to its end. */
export async function runCli(args: string[], env: Environment = {}) {
  const child = spawnCli(args, env);
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code: child.exitCode, stdout, stderr };
}

export function storeEnvironment({ dataDir, databaseUrl }: StoreSettings): Environment {
  return { SCX_DATA_DIR: dataDir, DATABASE_URL: databaseUrl };
}
