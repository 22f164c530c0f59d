// Shows that a simulation has teeth: it must notice each fault that is patched into a copy of the source.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { filesWithout, type Guard } from "../test/simulation/guards.ts";
import { catchInterruption } from "./command-line.ts";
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

interface TeethCheck {
  /** The simulation, which must take `--histories`, `--until` and `--seed`. */
  script: string;
  faults: Guard[];
  /** A fault that goes unseen for this long is too weakly tested. */
  historiesMax: number;
  usesPostgres: boolean;
  headingOf(fault: Guard): string;
}

type Simulate = (...args: string[]) => Promise<{ output: string; hasPassed: boolean }>;

export async function checkTeeth(check: TeethCheck): Promise<void> {
  // A stale patch is reported at once, and not after the faults before it have been played.
  await Promise.all(check.faults.map((fault) => filesWithout(fault, root)));

  const interruption = catchInterruption();
  const postgres = check.usesPostgres ? await startPostgres() : undefined;
  // One copy serves every fault, so that only the patched files are compiled again.
  const copy = await mkdtemp(join(tmpdir(), "scx-teeth-"));

  const simulate: Simulate = async (...args) => {
    const child = spawn(process.execPath, ["--import", "tsx", check.script, ...args], {
      cwd: copy,
      env: { ...process.env, ...(postgres && { SCX_TEST_DATABASE_URL: postgres.url }) },
      stdio: ["ignore", "pipe", "inherit"],
      signal: interruption,
    });
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return { output, hasPassed: status === 0 };
  };

  try {
    for (const path of copied) await cp(join(root, path), join(copy, path), { recursive: true });
    await symlink(join(root, "node_modules"), join(copy, "node_modules"), "junction");
    process.exitCode = (await isEveryFaultNoticed(check, copy, simulate)) ? 0 : 1;
  } finally {
    await rm(copy, { recursive: true, force: true });
    await postgres?.stop();
  }
}

async function isEveryFaultNoticed(check: TeethCheck, copy: string, simulate: Simulate) {
  const seeds: string[] = [];
  for (const fault of check.faults) {
    const search = ["--histories", `${check.historiesMax}`, "--until", fault.breach];
    if (fault.among) search.push("--among", fault.among);
    const { output } = await whilePatched(copy, fault, () => simulate(...search));

    const breach = output.split("\n").find((line) => line.includes(fault.breach));
    const seed = breach?.match(/^Seed (\d+)/)?.[1];
    if (seed) seeds.push(seed);
    console.log(`${check.headingOf(fault)}\n  ${seed ? breach : `NOT NOTICED.\n${output}`}`);
  }
  if (seeds.length < check.faults.length) return false;

  // A failure shows nothing unless the same history passes without the fault.
  const control = await simulate("--seed", ...seeds);
  const verdict = control.hasPassed ? "Each of those seeds passes." : `FAILED.\n${control.output}`;
  console.log(`With the source as it is\n  ${verdict}`);
  return control.hasPassed;
}

async function whilePatched<Result>(copy: string, fault: Guard, work: () => Promise<Result>) {
  const patched = await filesWithout(fault, copy);
  for (const [file, source] of patched) {
    await cp(join(copy, file), join(copy, `${file}.sound`));
    await writeFile(join(copy, file), source);
  }
  const result = await work();
  for (const file of patched.keys()) await cp(join(copy, `${file}.sound`), join(copy, file));
  return result;
}
