import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { nodeFlags } from "./test/support/node-flags.ts";
import { dependsOnEngine, testFilesByProject } from "./test/support/projects.ts";

// Tests, and the commands they start, must never reach a developer's own database or account.
for (const name of Object.keys(process.env)) {
  const isProductSetting = /^(DATABASE_URL$|SCX_(?!TEST_)|ANTHROPIC_|BETTER_AUTH_)/.test(name);
  if (isProductSetting) delete process.env[name];
}

function project([name, files]: [string, string[]]) {
  return {
    envDir: false as const,
    test: {
      name,
      include: process.env.SCX_TEST_DATABASE_URL ? files.filter(dependsOnEngine) : files,
      // Loading the server's modules takes seconds, so a worker keeps them from file to file.
      isolate: false,
      execArgv: nodeFlags,
      // Each project, and each run, would otherwise transform the whole server again.
      experimental: { fsModuleCache: true },
      globalSetup: ["process", "mail"].includes(name) ? ["test/support/build-command.ts"] : [],
      setupFiles: ["test/support/loopback-setup.ts"],
      // These only end a test that hangs. None measures speed.
      testTimeout: 360_000,
      hookTimeout: 180_000,
      expect: { poll: { timeout: 60_000, interval: 150 } },
    },
  };
}

export default defineConfig({
  envDir: false,
  test: {
    // Many tests mostly wait, so one worker more than there are cores keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    globalSetup: ["test/support/temporary-folder.ts"],
    projects: Object.entries(testFilesByProject()).map(project),
  },
});
