// Runs the tests that use a store on a throwaway PostgreSQL server. Arguments go to Vitest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fastestTemporaryFolder } from "../test/support/temporary-folder.ts";
import { startPostgres } from "./postgres.ts";

const postgres = await startPostgres(fastestTemporaryFolder());
try {
  const args = ["run", "--project=store", "--project=process", ...process.argv.slice(2)];
  const vitest = spawn(process.execPath, ["node_modules/vitest/vitest.mjs", ...args], {
    env: { ...process.env, SCX_TEST_DATABASE_URL: postgres.url },
    stdio: "inherit",
  });
  // Outlive an interruption, to stop the server.
  for (const signal of ["SIGINT", "SIGTERM"] as const)
    process.on(signal, () => vitest.kill(signal));
  const [status] = await once(vitest, "exit");
  process.exitCode = status ?? 1;
} finally {
  await postgres.stop();
}
