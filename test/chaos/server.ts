import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { root } from "../support/cli.ts";

// A frozen or orphaned server would never end by itself.
const living = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of living) child.kill("SIGKILL");
});

/** One `scx serve`, through any number of deaths and restarts. */
export class Server {
  readonly name: string;
  /** Standard error, over all its lives. */
  readonly log: string[] = [];
  /** Null unless it is listening. Each life has a port of its own. */
  url: string | null = null;
  isFrozen = false;
  /** How often it ended with nobody having asked. */
  crashes = 0;

  readonly #command: string[];
  readonly #env: NodeJS.ProcessEnv;
  #child: ChildProcess | undefined;
  #exitCode = Promise.resolve<number | null>(null);
  #isAskedToEnd = false;

  constructor(name: string, command: string[], env: NodeJS.ProcessEnv) {
    this.name = name;
    this.#command = command;
    this.#env = env;
  }

  /** Leaves it running, whether it was dead, frozen or well. */
  async revive(): Promise<void> {
    if (this.isFrozen) this.thaw();
    if (this.url) return;
    await this.#exitCode;

    const args = [...this.#command, "serve", "--port", "0"];
    const child = spawn(process.execPath, args, { cwd: root, env: this.#env });
    this.#watch(child);
    createInterface(child.stderr).on("line", (line) => this.log.push(line));

    for await (const line of createInterface(child.stdout)) {
      this.url = /running at (\S+)/.exec(line)?.[1] ?? null;
      if (this.url) return;
    }
    await this.#exitCode;
    throw new Error(`Server ${this.name} did not start:\n${this.log.slice(-20).join("\n")}`);
  }

  /** Resolves to its exit code, once it is gone. */
  end(signal: "SIGKILL" | "SIGTERM"): Promise<number | null> {
    this.#isAskedToEnd = true;
    this.url = null;
    this.#child?.kill(signal);
    return this.#exitCode;
  }

  freeze(): void {
    this.isFrozen = true;
    this.#child?.kill("SIGSTOP");
  }

  thaw(): void {
    this.isFrozen = false;
    this.#child?.kill("SIGCONT");
  }

  #watch(child: ChildProcess): void {
    living.add(child);
    this.#child = child;
    this.#isAskedToEnd = false;
    this.#exitCode = once(child, "close").then(() => {
      living.delete(child);
      if (!this.#isAskedToEnd) this.crashes += 1;
      this.url = null;
      this.isFrozen = false;
      return child.exitCode;
    });
  }
}
