// Puts each fault back into a temporary copy of the source, and checks that the detection simulation notices.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { faults } from "../test/detection/faults.ts";
import { filesWithout, type Guard } from "../test/simulation/guards.ts";
import { startPostgres } from "./postgres.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const copied = [
  "src",
  "scripts",
  "test/detection",
  "test/simulation",
  "test/support",
  "package.json",
  "tsconfig.json",
];
/** A fault that goes unseen for this long is too weakly tested. */
const historiesMax = 1000;

const options = new Command("npm run simulate:detection:teeth --")
  .option("--only <numbers...>", "put back only these faults, such as 3 or 8a")
  .option("--postgres", "use a throwaway PostgreSQL server, which is faster")
  .parse()
  .opts<{ only?: string[]; postgres?: true }>();

const chosen = faults.filter(
  ({ name }) => options.only?.some((it) => name.startsWith(`${it}:`)) ?? true,
);
if (chosen.length < (options.only?.length ?? 0)) {
  console.error(`The faults are:\n${faults.map(({ name }) => name).join("\n")}`);
  process.exit(1);
}
// A stale patch is reported at once, and not after the faults before it have been played.
await Promise.all(chosen.map((fault) => filesWithout(fault, root)));

const stopping = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => stopping.abort());

const postgres = options.postgres && (await startPostgres());
// One copy serves every fault, so that only the patched files are compiled again.
const copy = await mkdtemp(join(tmpdir(), "scx-teeth-"));
try {
  for (const path of copied) await cp(join(root, path), join(copy, path), { recursive: true });
  await symlink(join(root, "node_modules"), join(copy, "node_modules"), "junction");
  process.exitCode = (await isEveryFaultNoticed()) ? 0 : 1;
} finally {
  await rm(copy, { recursive: true, force: true });
  await postgres?.stop();
}

async function isEveryFaultNoticed(): Promise<boolean> {
  const seeds: string[] = [];
  for (const fault of chosen) {
    const output = await searchWith(fault);
    const breach = output.split("\n").find((line) => line.includes(fault.breach));
    const seed = breach?.match(/^Seed (\d+)/)?.[1];
    if (seed) seeds.push(seed);
    console.log(`With fault ${fault.name}\n  ${seed ? breach : `NOT NOTICED.\n${output}`}`);
  }
  if (seeds.length < chosen.length) return false;

  // A failure shows nothing unless the same history passes without the fault.
  const control = await simulate("--seed", ...seeds);
  const verdict = control.hasPassed ? "Each of those seeds passes." : `FAILED.\n${control.output}`;
  console.log(`With no fault put back\n  ${verdict}`);
  return control.hasPassed;
}

async function searchWith(fault: Guard): Promise<string> {
  const patched = await filesWithout(fault, copy);
  for (const file of patched.keys()) await cp(join(copy, file), join(copy, `${file}.sound`));
  for (const [file, source] of patched) await writeFile(join(copy, file), source);
  const { output } = await simulate("--histories", `${historiesMax}`, "--until", fault.breach);
  for (const file of patched.keys()) await cp(join(copy, `${file}.sound`), join(copy, file));
  return output;
}

async function simulate(...args: string[]) {
  const script = "scripts/simulate-detection.ts";
  const child = spawn(process.execPath, ["--import", "tsx", script, ...args], {
    cwd: copy,
    env: { ...process.env, ...(postgres && { SCX_TEST_DATABASE_URL: postgres.url }) },
    stdio: ["ignore", "pipe", "inherit"],
    signal: stopping.signal,
  });
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  return { output, hasPassed: status === 0 };
}
