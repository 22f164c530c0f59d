// Plays seeded histories of feeds, a carrier and people against an oracle. See docs/detection-simulation.md.
import { Command, Option } from "commander";
import { groupBy, inGroupsOf } from "../src/domain/lists.ts";
import { batchOf } from "../test/detection/schedule.ts";
import { catchInterruption, wholeNumber } from "./command-line.ts";
import { startPostgres } from "./postgres.ts";

/** A search for one breach mostly ends within so many seeds, so it plays no more at a time. */
const searchedAtOnce = 50;

const options = new Command("npm run simulate:detection --")
  .option("--histories <count>", "how many to play", wholeNumber, 10_000)
  .option("--from <seed>", "the first seed", wholeNumber, 1)
  .option("--until <words>", "stop at the first breach that has these words")
  .addOption(
    new Option("--seed <seeds...>", "replay these histories and print their traces")
      .argParser((text, earlier: number[] = []) => [...earlier, wholeNumber(text)])
      .conflicts(["histories", "from", "until"]),
  )
  .option("--traces", "print the trace of each history that has a breach")
  .option("--postgres", "use a throwaway PostgreSQL server, which is faster")
  .parse()
  .opts<{
    histories: number;
    from: number;
    until?: string;
    seed?: number[];
    traces?: true;
    postgres?: true;
  }>();

// An interruption ends the run after the batch in hand, so that the store is still removed.
const interruption = catchInterruption();

const postgres = options.postgres && (await startPostgres());
try {
  if (postgres) process.env.SCX_TEST_DATABASE_URL = postgres.url;
  process.exitCode = (await play()) ? 0 : 1;
} finally {
  await postgres?.stop();
}

async function play(): Promise<boolean> {
  // The test store reads its server's address as it loads, so it is loaded only now.
  const { playBatch } = await import("../test/detection/batch.ts");
  const { histories, from, until, seed: replayed } = options;
  const seeds = [...new Set(replayed ?? Array.from({ length: histories }, (_, n) => from + n))];
  const sums = { played: 0, checks: 0, late: 0, inDoubt: 0, findings: 0 };
  const reached = new Map<string, number>();
  const failed: number[] = [];
  let isFound = false;

  const batches = [...groupBy(seeds, batchOf).values()];
  const groups = until ? batches.flatMap((batch) => inGroupsOf(searchedAtOnce, batch)) : batches;

  for (const batch of groups) {
    if (isFound || interruption.aborted) break;
    const { histories, counts, journalFindings } = await playBatch(batch, { until });
    for (const { seed, trace, breach, reached: happenings } of histories) {
      if (replayed || (breach && options.traces))
        console.log(`\nSeed ${seed}\n${trace.join("\n")}`);
      for (const what of happenings) reached.set(what, (reached.get(what) ?? 0) + 1);
      if (!breach) continue;
      console.log(`Seed ${seed}: ${breach}`);
      failed.push(seed);
      isFound ||= until !== undefined && breach.includes(until);
    }
    for (const finding of journalFindings)
      console.log(`The journal of seeds from ${batch[0]}: ${finding}`);

    sums.played += batch.length;
    sums.findings += journalFindings.length;
    for (const count of ["checks", "late", "inDoubt"] as const) sums[count] += counts[count];
    if (!replayed && until === undefined)
      console.error(`History ${sums.played} of ${seeds.length}`);
  }

  const lines = [...reached].sort().map(([what, count]) => `${String(count).padStart(7)}  ${what}`);
  if (!replayed) console.log(`\nHistories in which:\n${lines.join("\n")}`);
  console.log(
    `\n${sums.checks} checks. A case was due in ${sums.late}, and the bounds differed in ${sums.inDoubt}.`,
  );
  console.log(
    `${failed.length} of ${sums.played} histories had a breach. The journal had ${sums.findings} findings.`,
  );
  if (failed.length > 0 && !replayed)
    console.log(`For a trace: npm run simulate:detection -- --seed ${failed[0]}`);
  return failed.length === 0 && sums.findings === 0 && sums.played === seeds.length;
}
