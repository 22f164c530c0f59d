import { writeFile } from "node:fs/promises";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ThrowawayPostgres } from "../../scripts/postgres.ts";
import { minuteMs, secondMs } from "../../src/domain/time.ts";
import { audit, type Facts, type Report } from "./audit.ts";
import { type Call, startCarrier } from "./carrier.ts";
import { type Clerk, clerkOf, inParallel } from "./clerk.ts";
import { type Fleet, startFleet } from "./fleet.ts";
import { connectors, diceFor, planWaves, type Size, type Wave } from "./plan.ts";
import { readReports } from "./reports.ts";
import { type Blow, saboteurOf } from "./saboteur.ts";
import { timingsOf } from "./timings.ts";
import { unreliably } from "./unreliable.ts";

export interface RoundOptions extends Size {
  seed: number;
  /** For the embedded store, the configuration and the servers' logs. */
  folder: string;
  /** With it there are three servers, and without it one, on the embedded store. */
  postgres: ThrowawayPostgres | null;
  onProgress(message: string): void;
}

export type Outcome = Awaited<ReturnType<typeof playRound>>;

/** Several times the longest that a connector here needs to prove absence. */
const settlingMsMax = 3 * minuteMs;

export async function playRound(options: RoundOptions) {
  const { seed, folder, postgres, onProgress } = options;
  const startedMs = Date.now();
  const dice = diceFor(seed);
  const waves = planWaves(dice, options);

  const line = unreliably(dice, () => carrier.books());
  let onOrder = line.answer;
  const carrier = await startCarrier(connectors, (call) =>
    call.kind === "order" ? onOrder(call) : line.answer(call),
  );
  const store = { dataDir: folder, databaseUrl: postgres?.url };
  const fleet = await startFleet({ store, carrier, size: postgres ? 3 : 1 });
  const clerk = clerkOf(fleet);
  const saboteur = saboteurOf(fleet, carrier, postgres);

  async function playWave({ stories, fault }: Wave): Promise<Blow> {
    let cuesLeft = fault.cue;
    let onApproving = () => {};

    const blow = new Promise<Blow>((resolve) => {
      if (fault.kind.endsWith("_anywhere")) {
        onApproving = () => {
          if (cuesLeft-- === 0) resolve(saboteur.strike(fault, null, () => {}));
        };
        return;
      }
      onOrder = (call: Call) => {
        if (cuesLeft-- > 0 || !call.isOpen) return line.answer(call);
        onOrder = line.answer;
        resolve(saboteur.strike(fault, call, () => line.answer(call)));
      };
    });

    const work = inParallel(stories, (story) => clerk.play(story, () => onApproving()));
    const stalled = work.then(() => sleep(settlingMsMax, null, { ref: false }));
    const fallen = await Promise.race([blow, stalled]);
    if (!fallen) throw new Error(`The wave stalled, at the fault ${fault.kind}.`);
    await work;
    return fallen;
  }

  try {
    const blows: Blow[] = [];
    const loads: number[] = [];
    for (const [index, wave] of waves.entries()) {
      onProgress(`Wave ${index + 1} of ${waves.length}: ${wave.fault.kind.replaceAll("_", " ")}`);
      blows.push(await playWave(wave));
      loads.push(loadavg()[0] ?? 0);
    }

    onProgress("The faults have stopped. Waiting for what can be settled.");
    const facts = await factsOnceSettled(clerk, () => ({
      books: carrier.books(),
      calls: carrier.calls,
    }));
    const outages = blows.filter(({ kind }) => !postgres || kind.endsWith("_database"));
    return {
      facts,
      findings: { ...audit(facts), crashes: crashesIn(fleet) },
      timings: timingsOf(facts, outages),
      blows,
      orderLines: line.orderLines,
      decisionsRepeated: clerk.tally.decisionsRepeated,
      meanLoad: loads.reduce((sum, load) => sum + load) / loads.length,
      tookMs: Date.now() - startedMs,
    };
  } finally {
    await fleet.kill();
    await carrier.close();
    for (const { name, log } of fleet.servers) {
      await writeFile(join(folder, `server-${name}.log`), log.join("\n"));
    }
  }
}

async function factsOnceSettled(clerk: Clerk, atCarrier: () => Pick<Facts, "books" | "calls">) {
  const { approvals } = clerk;
  const reports = new Map<string, Report>();
  const facts = (): Facts => ({ approvals, reports, ...atCarrier() });
  await readReports(clerk, approvals, reports);

  for (const until = Date.now() + settlingMsMax; Date.now() < until; await sleep(secondMs)) {
    const { unsettled, lostApprovals } = audit(facts());
    const waiting = new Set([...unsettled, ...lostApprovals]);
    const open = approvals.filter(({ shipment, bookingId }) => {
      const report = reports.get(bookingId);
      const mayBeResent = report?.status === "unknown" && Date.now() < (report.sendDeadlineMs ?? 0);
      return waiting.has(shipment) || mayBeResent;
    });
    if (open.length === 0) break;
    await readReports(clerk, open, reports);
  }

  // What was settled early may have moved since.
  await readReports(clerk, approvals, reports);
  return facts();
}

function crashesIn({ servers }: Fleet): string[] {
  return servers.flatMap(({ name, crashes }) => Array(crashes).fill(`server ${name}`));
}
