import { setTimeout as sleep } from "node:timers/promises";
import type { ThrowawayPostgres } from "../../scripts/postgres.ts";
import { secondMs } from "../../src/domain/time.ts";
import type { Call, Carrier } from "./carrier.ts";
import type { Fleet } from "./fleet.ts";
import type { Fault, FaultKind } from "./plan.ts";
import type { Server } from "./server.ts";

export interface Span {
  fromMs: number;
  untilMs: number;
}

/** A fault as it really fell. */
export interface Blow extends Span {
  kind: FaultKind;
  /** Orders that were at the carrier, with their sender still on the line, when it fell. */
  openOrders: number;
}

/** From shorter than a call's time-out, to longer than it takes to lose both calls and locks. */
const freezeMs = { min: secondMs, max: 15 * secondMs };
const databaseDownMsMax = 5 * secondMs;

export function saboteurOf(fleet: Fleet, carrier: Carrier, postgres: ThrowawayPostgres | null) {
  /**
   * Resolves once the damage is undone. `resume` lets the carrier go on with the call that was the
   * cue, and is called only when the fault has fallen.
   */
  async function strike({ kind, dice }: Fault, cue: Call | null, resume: () => void) {
    if (!cue) await sleep(dice("delay") * 100);
    const anyServer = String(1 + Math.floor(dice("server") * fleet.servers.length));
    const victim = fleet.named(cue?.server ?? anyServer);

    const isHit = ({ server }: Call) => kind.endsWith("_database") || server === victim.name;
    const open = carrier.calls.filter((call) => call.kind === "order" && call.isOpen);
    const blow = { kind, fromMs: Date.now(), openOrders: open.filter(isHit).length };

    await inflict({ kind, dice }, victim, resume);
    await fleet.revive();
    return { ...blow, untilMs: Date.now() } satisfies Blow;
  }

  async function inflict({ kind, dice }: Omit<Fault, "cue">, victim: Server, resume: () => void) {
    switch (kind) {
      case "kill_in_call":
      case "kill_anywhere":
        await victim.end("SIGKILL");
        return resume();

      case "freeze_in_call":
      case "freeze_anywhere":
        victim.freeze();
        resume();
        return sleep(freezeMs.min + dice("length") * (freezeMs.max - freezeMs.min));

      case "terminate_in_call": {
        const exitCode = victim.end("SIGTERM");
        await sleep(dice("length") * secondMs);
        resume();
        if ((await exitCode) !== 0) throw new Error(`Server ${victim.name} did not stop cleanly.`);
        return;
      }
      case "restart_database": {
        const restarted = postgres?.restart();
        resume();
        return restarted;
      }
      case "crash_database":
        await postgres?.crash();
        resume();
        await sleep(dice("length") * databaseDownMsMax);
        return postgres?.restart();
    }
  }

  return { strike };
}
