// Tries each limit from both sides, on the built server under a memory cap. It needs Linux.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { range } from "../support/figures.ts";
import { type Running, withServer, withWorkspace } from "../support/product.ts";
import { config, type Trial, trials } from "./trials.ts";

const { values: flags, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: {
    postgres: { type: "boolean" },
    "heap-mb": { type: "string", default: "1536" },
    "memory-mb": { type: "string", default: "3072" },
  },
});

function peakResidentMb({ pid }: Running): number {
  const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
  return Math.round(Number(kilobytes) / 1024);
}

/** False once the server has died. */
async function attempt(server: Running, trial: Trial): Promise<boolean> {
  const { name, make, send, atOnce = 1, expected } = trial;
  const body = make();
  const startMs = performance.now();
  const answers = await Promise.all(
    range(atOnce).map(() => send(server, body).catch((error) => String(error.cause ?? error))),
  );
  const seconds = ((performance.now() - startMs) / 1000).toFixed(1);
  const isAlive = await server.send("GET me").then(Boolean, () => false);

  const isAsStated =
    answers.every((answer) => expected.includes(answer)) &&
    answers.some((answer) => answer === expected[0]);
  if (!isAlive || !isAsStated) process.exitCode = 1;
  const tally = [...new Set(answers)].map(
    (answer) => `${answers.filter((other) => other === answer).length} ${answer}`,
  );
  const memory = isAlive ? `peak so far ${peakResidentMb(server)} MB` : "THE SERVER DIED";
  console.log(
    `${isAsStated ? "ok " : "NO "} ${name}: ${tally.join(", ")}; ${seconds} s; ${memory}`,
  );
  return isAlive;
}

const left = trials.filter(({ name }) => !wanted[0] || new RegExp(wanted[0], "i").test(name));
const command = [`--max-old-space-size=${flags["heap-mb"]}`, "dist/cli.js", "serve", "--port", "0"];

async function untilItDies(server: Running): Promise<void> {
  const bytes = Number(flags["memory-mb"]) * 1024 * 1024;
  execFileSync("prlimit", [`--pid=${server.pid}`, `--data=${bytes}`, "--core=0"]);
  for (let trial = left.shift(); trial; trial = left.shift()) {
    if (!(await attempt(server, trial))) return;
  }
}

await withWorkspace(
  { store: flags.postgres ? "postgres" : "embedded", config },
  async (workspace) => {
    while (left.length > 0) await withServer(workspace, untilItDies, command);
  },
);
