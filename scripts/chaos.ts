// Books through real servers while killing and freezing them. docs/chaos.md has the method.
import { randomInt } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { playDrills } from "../test/chaos/drills.ts";
import type { Size } from "../test/chaos/plan.ts";
import { playRound } from "../test/chaos/round.ts";
import { isSound, summaryOf, summaryOfDrills } from "../test/chaos/summary.ts";
import { catchInterruption, wholeNumber } from "./command-line.ts";
import { startPostgres, type ThrowawayPostgres } from "./postgres.ts";

const full: Size = {
  bookings: 1000,
  faults: {
    kill_in_call: 20,
    kill_anywhere: 8,
    freeze_in_call: 4,
    freeze_anywhere: 4,
    terminate_in_call: 2,
    restart_database: 2,
    crash_database: 3,
  },
};

const short: Size = {
  bookings: 60,
  faults: {
    kill_in_call: 2,
    kill_anywhere: 1,
    freeze_in_call: 1,
    freeze_anywhere: 0,
    terminate_in_call: 1,
    restart_database: 0,
    crash_database: 1,
  },
};

const titles = {
  embedded: "One server on the embedded store",
  postgres: "Three servers on PostgreSQL",
};
type StoreKind = keyof typeof titles;
const storeKinds = Object.keys(titles) as StoreKind[];

const options = new Command("npm run chaos --")
  .addOption(new Option("--store <kind>", "only this store").choices(storeKinds))
  .option("--seed <number>", "repeat a round's choices (default: a new one)", wholeNumber)
  .option("--short", `${short.bookings} bookings a store, in place of ${full.bookings}`)
  .parse()
  .opts<{ store?: StoreKind; seed?: number; short?: true }>();
const { seed = randomInt(1, 1_000_000) } = options;

let postgres: ThrowawayPostgres | null = null;

// The servers end with this process, but PostgreSQL would outlive it.
catchInterruption().addEventListener("abort", async () => {
  await postgres?.stop();
  process.exit(1);
});

async function isSoundOn(store: StoreKind, folder: string): Promise<boolean> {
  const { bookings, faults } = options.short ? short : full;
  const noDatabase = store === "embedded" && { restart_database: 0, crash_database: 0 };
  postgres = store === "postgres" ? await startPostgres() : null;
  try {
    const size = { bookings, faults: { ...faults, ...noDatabase } };
    const outcome = await playRound({ ...size, seed, folder, postgres, onProgress: console.error });
    console.log(`\n${titles[store]}, seed ${seed}\n\n${summaryOf(outcome)}\n`);
    if (store === "postgres") return isSound(outcome);

    const drilled = await playDrills(seed, folder, console.error);
    console.log(`A restore, a rollback and clock steps\n\n${summaryOfDrills(drilled)}\n`);
    return isSound(outcome) && isSound(drilled);
  } finally {
    await postgres?.stop();
  }
}

for (const store of options.store ? [options.store] : storeKinds) {
  const folder = await mkdtemp(join(tmpdir(), "scx-chaos-"));
  console.error(`${titles[store]}, seed ${seed}. Unless all is well, the logs stay in ${folder}.`);
  if (await isSoundOn(store, folder)) await rm(folder, { recursive: true });
  else process.exitCode = 1;
}
