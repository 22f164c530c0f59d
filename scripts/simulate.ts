// Plays seeded histories of the booking engine against a faulty carrier. See docs/simulation.md.
import { Command, InvalidArgumentError, Option } from "commander";
import { declarations, kindOf } from "../test/simulation/declarations.ts";
import { playHistory } from "../test/simulation/history.ts";
import { breachesIn, Tally } from "../test/simulation/report.ts";
import type { Stage } from "../test/simulation/stage.ts";
import { catchInterruption, wholeNumber } from "./command-line.ts";
import { startPostgres } from "./postgres.ts";

/** By this many histories, the rarest fault and status are each reached several times over. */
const longRun = 2000;
const progressEvery = 500;
/** On a server, histories are played side by side, each in a database of its own. */
const serverLanes = 4;

function kindWords(words: string): string {
  if (declarations.some(([name]) => name.includes(words))) return words;
  throw new InvalidArgumentError("No kind of connector has these words.");
}

const options = new Command("npm run simulate --")
  .option("--histories <count>", "how many to play", wholeNumber, 10_000)
  .option("--from <seed>", "the first seed", wholeNumber, 1)
  .option(
    "--among <words>",
    "play only the seeds whose kind of connector has these words",
    kindWords,
  )
  .option("--until <words>", "stop at the first breach that has these words")
  .addOption(
    new Option("--seed <seeds...>", "replay these histories and print their traces")
      .argParser((text, earlier: number[] = []) => [...earlier, wholeNumber(text)])
      .conflicts(["histories", "from", "among", "until"]),
  )
  .option("--postgres", "use a throwaway PostgreSQL server, which is faster")
  .parse()
  .opts<{
    histories: number;
    from: number;
    among?: string;
    until?: string;
    seed?: number[];
    postgres?: true;
  }>();

// An interruption ends the run after the histories in hand, so that the store is still removed.
const interruption = catchInterruption();

const postgres = options.postgres && (await startPostgres());
const stages: Stage[] = [];
try {
  // The test store reads this as it loads, so it is loaded only now.
  if (postgres) process.env.SCX_TEST_DATABASE_URL = postgres.url;
  const { openStage } = await import("../test/simulation/stage.ts");
  const lanes = process.env.SCX_TEST_DATABASE_URL && !options.seed ? serverLanes : 1;
  const first = await openStage();
  stages.push(first);
  while (stages.length < lanes) stages.push(await openStage());

  const isSound = await (options.seed ? replay(first, options.seed) : playMany());
  process.exitCode = isSound ? 0 : 1;
} finally {
  await Promise.allSettled(stages.map((stage) => stage.close()));
  await postgres?.stop();
}

async function replay(stage: Stage, seeds: number[]): Promise<boolean> {
  let isSound = true;
  for (const seed of seeds) {
    const chronicle = await playHistory(stage, seed);
    const verdict = breachesIn(chronicle, seed).join("\n") || "Every promise held.";
    console.log(`${chronicle.trace.join("\n")}\n\n${verdict}\n`);
    isSound &&= chronicle.breaches.length === 0;
  }
  return isSound;
}

async function playMany(): Promise<boolean> {
  const { histories, from, among = "", until } = options;
  const tally = new Tally();
  const failed: number[] = [];
  let isFound = false;
  let played = 0;
  let next = from;

  function takeSeed(): number {
    while (!kindOf(next)[0].includes(among)) next += 1;
    next += 1;
    return next - 1;
  }

  async function keepPlaying(stage: Stage): Promise<void> {
    while (played < histories && !isFound && !interruption.aborted) {
      const seed = takeSeed();
      played += 1;
      if (played % progressEvery === 0) console.error(`History ${played} of ${histories}`);

      const chronicle = await playHistory(stage, seed);
      tally.add(chronicle);
      if (chronicle.breaches.length > 0) failed.push(seed);
      for (const breach of breachesIn(chronicle, seed)) {
        console.log(breach);
        isFound ||= until !== undefined && breach.includes(until);
      }
    }
  }
  await Promise.all(stages.map(keepPlaying));

  const missed = played >= longRun && !among ? tally.neverReached() : [];
  const seeds = `Seeds ${from} to ${next - 1}`;
  console.log(`\n${tally}\n\n${seeds}: ${failed.length} of ${played} broke a promise.`);
  if (failed.length > 0) console.log(`For a trace: npm run simulate -- --seed ${failed[0]}`);
  if (missed.length > 0) console.log(`Never reached: ${missed.join("; ")}.`);
  return failed.length === 0 && missed.length === 0 && played === histories;
}
