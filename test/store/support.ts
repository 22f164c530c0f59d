import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { JournalEvent } from "../../src/domain/journal.ts";
import type { StoreSettings } from "../../src/store/open.ts";
import { nodeFlags } from "../support/node-flags.ts";

export function event(stream: string, data: object = {}): JournalEvent {
  return { stream, at: "2027-01-05T09:00:00.123Z", actorId: "system", type: "noted", data };
}

/** A promise that the test settles when it chooses. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Starts writer.ts, and resolves once it has acknowledged this many commits. */
export async function startWriter(settings: StoreSettings, commits: number) {
  const script = fileURLToPath(new URL("writer.ts", import.meta.url));
  const args = [...nodeFlags, "--import", "tsx", script, JSON.stringify(settings)];
  const child = spawn(process.execPath, args, {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const enough = gate();
  let acknowledged = 0;
  createInterface(child.stdout).on("line", (line) => {
    acknowledged = Number(line);
    if (acknowledged >= commits) enough.open();
  });

  await Promise.race([enough.opened, closed]);
  if (acknowledged < commits) throw new Error("The writer ended early.");
  return {
    /** Resolves to the last commit that it acknowledged. */
    async kill() {
      child.kill("SIGKILL");
      await closed;
      return acknowledged;
    },
  };
}
