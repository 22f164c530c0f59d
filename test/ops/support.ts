import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { scx, storeEnvironment } from "../support/cli.ts";
import { freshStoreSettings } from "../support/store.ts";

/** A store and a configuration file until the test ends, and the environment that names them. */
export async function installation(config = {}, open = freshStoreSettings) {
  const { remove, ...store } = await open();
  onTestFinished(remove);
  const SCX_CONFIG = join(store.dataDir, "scx.json");
  await writeFile(SCX_CONFIG, JSON.stringify(config), { mode: 0o600 });
  return { ...store, env: { ...storeEnvironment(store), SCX_CONFIG } };
}

/** `scx serve` until the test ends, with all that it has written. */
export async function serve(env) {
  const child = spawn(process.execPath, [...scx, "serve", "--port", "0"], { env });
  const closed = once(child, "close");
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (text) => {
      output[name] += text;
    });
  }
  async function end(signal) {
    child.kill(signal);
    await closed;
  }
  onTestFinished(() => end("SIGKILL"));

  await expect.poll(() => output.stdout || child.exitCode).not.toBeNull();
  const url = /running at (\S+)/.exec(output.stdout)?.[1];
  if (!url) throw new Error(`The server did not start:\n${output.stderr}`);
  return { url, output, end, pid: child.pid };
}
