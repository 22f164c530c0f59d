import { execFile } from "node:child_process";
import { cp, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { APIConnectionError } from "@anthropic-ai/sdk";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { referenceScript } from "../../scripts/agent-double/reference.ts";
import { startDouble } from "../../scripts/agent-double/service.ts";
import { openClient } from "../../src/agent/client.ts";
import { guard, isLoopback } from "../support/loopback-only.js";
import { emptyDataDir } from "../support/store.ts";

const run = promisify(execFile);
const double = await startDouble(referenceScript);
afterAll(double.close);

test("only this machine's own addresses count as loopback", () => {
  const inside = ["localhost", "127.0.0.1", "127.8.9.1", "::1"];
  const outside = ["example.com", "127.0.0.1.example.com", "192.0.2.1", "2001:db8::1"];
  expect([...inside, ...outside].filter(isLoopback)).toEqual(inside);
});

// The guard is tried on our own double, by ruling its port out. No test dials anything else.
test.each(["http", "https"])(
  "the guard stops the SDK's %s before a byte leaves",
  async (scheme) => {
    const { host, port } = new URL(double.url);
    const ruling = vi.spyOn(guard, "allows").mockImplementation((to) => to.port !== Number(port));
    onTestFinished(() => ruling.mockRestore());

    const client = openClient({ apiKey: double.apiKey, baseUrl: `${scheme}://${host}` });
    await expect(client.beta.agents.list()).rejects.toThrow(APIConnectionError);
    expect(guard.refused.splice(0)).toEqual([host]);
    expect(double.requests).toEqual([]);
  },
);

test("a process that a test starts is guarded too", async () => {
  const { stdout } = await run(process.execPath, ["-p", "typeof loopbackGuard.allows"]);
  expect(stdout.trim()).toBe("function");
});

test("a key in .env.local, or in the shell, never reaches a test", async () => {
  const { dataDir: checkout, remove } = await emptyDataDir();
  onTestFinished(remove);
  for (const path of [
    "vitest.config.ts",
    "test/support/loopback-only.js",
    "test/support/loopback-setup.ts",
    "test/support/node-flags.ts",
    "test/support/projects.ts",
    "test/support/temporary-folder.ts",
  ]) {
    await cp(path, join(checkout, path));
  }
  await symlink(resolve("node_modules"), join(checkout, "node_modules"));
  await writeFile(join(checkout, "package.json"), '{ "type": "module" }');

  const settings = { ANTHROPIC_API_KEY: double.apiKey, ANTHROPIC_BASE_URL: double.url };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(join(checkout, ".env.local"), lines.join(""));
  await writeFile(
    join(checkout, "test", "probe.test.ts"),
    `import { expect, test } from "vitest";
     test("probe", () => {
       expect(JSON.stringify([process.env, import.meta.env])).not.toContain("${double.apiKey}");
       expect(globalThis.loopbackGuard).toBeDefined();
     });`,
  );

  const env = { PATH: process.env.PATH, NO_COLOR: "1", ...settings };
  const vitest = [resolve("node_modules/vitest/vitest.mjs"), "run", "--project", "pure"];
  const { stdout } = await run(process.execPath, vitest, { cwd: checkout, env });
  expect(stdout).toMatch(/Tests\s+1 passed/);
  expect(double.requests).toEqual([]);
});
