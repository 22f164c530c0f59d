import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { StoreSettings } from "../../src/store/open.ts";
import { nodeFlags } from "./node-flags.ts";

type Environment = Record<string, string | undefined>;

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Node's arguments for the built `scx`. It is one process, so a signal reaches the command. */
export const scx = [...nodeFlags, "dist/cli.js"];

export function spawnCli(args: string[], env: Environment = {}) {
  return spawn(process.execPath, [...scx, ...args], {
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
