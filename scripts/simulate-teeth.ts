// Takes each guard out of a temporary copy of the source, and checks that the simulation notices.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { guards as allGuards, filesWithout, type Guard } from "../test/simulation/guards.ts";
import { startPostgres } from "./postgres.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const copied = [
  "src",
  "scripts",
  "test/simulation",
  "test/support",
  "package.json",
  "tsconfig.json",
];
/** A guard whose loss goes unseen for this long is too weakly tested. */
const historiesMax = 1500;

const options = new Command("npm run simulate:teeth --")
  .option("--postgres", "use a throwaway PostgreSQL server, which is faster")
  .option("--only <words>", "only the guards whose name or kind of history has these words", "")
  .parse()
  .opts<{ postgres?: true; only: string }>();
const guards = allGuards.filter(({ name, among }) => `${name} ${among}`.includes(options.only));
if (guards.length === 0) throw new Error(`No guard has "${options.only}" in its name.`);

// A stale patch is reported at once, and not after the guards before it have been played.
await Promise.all(guards.map((guard) => filesWithout(guard, root)));

const stopping = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => stopping.abort());

const postgres = options.postgres && (await startPostgres());
try {
  process.exitCode = (await isEveryLossNoticed()) ? 0 : 1;
} finally {
  await postgres?.stop();
}

async function isEveryLossNoticed(): Promise<boolean> {
  const seeds: number[] = [];
  for (const guard of guards) {
    const { output } = await inCopyWithout(guard, (copy) =>
      simulate(
        copy,
        "--histories",
        `${historiesMax}`,
        "--until",
        guard.breach,
        "--among",
        guard.among ?? "",
      ),
    );
    const breach = output.split("\n").find((line) => line.includes(guard.breach));
    const seed = breach?.match(/^Seed (\d+)/)?.[1];
    if (seed) seeds.push(Number(seed));
    console.log(`Without ${guard.name}:\n  ${seed ? breach : `NOT NOTICED.\n${output}`}`);
  }
  if (seeds.length < guards.length) return false;

  // A failure shows nothing unless the same history passes with the guard in place.
  const control = await simulate(root, "--seed", ...seeds.map(String));
  const verdict = control.hasPassed ? "Each of those seeds passes." : `FAILED.\n${control.output}`;
  console.log(`With every guard in place:\n  ${verdict}`);
  return control.hasPassed;
}

async function inCopyWithout<Result>(guard: Guard, work: (copy: string) => Promise<Result>) {
  const copy = await mkdtemp(join(tmpdir(), "scx-teeth-"));
  try {
    for (const path of copied) await cp(join(root, path), join(copy, path), { recursive: true });
    await symlink(join(root, "node_modules"), join(copy, "node_modules"), "junction");
    for (const [file, source] of await filesWithout(guard, copy)) {
      await writeFile(join(copy, file), source);
    }
    return await work(copy);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

async function simulate(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, ["--import", "tsx", "scripts/simulate.ts", ...args], {
    cwd,
    env: { ...process.env, ...(postgres && { SCX_TEST_DATABASE_URL: postgres.url }) },
    stdio: ["ignore", "pipe", "inherit"],
    signal: stopping.signal,
  });
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  return { output, hasPassed: status === 0 };
}
