// Puts each fault back into a temporary copy of the source, and checks that the detection simulation notices.
import { Command } from "commander";
import { faults } from "../test/detection/faults.ts";
import { checkTeeth } from "./teeth.ts";

const options = new Command("npm run simulate:detection:teeth --")
  .option("--only <numbers...>", "put back only these faults, such as 3 or 8a")
  .option("--postgres", "use a throwaway PostgreSQL server, which is faster")
  .parse()
  .opts<{ only?: string[]; postgres?: true }>();

const chosen = faults.filter(
  ({ name }) => options.only?.some((it) => name.startsWith(`${it}:`)) ?? true,
);
if (chosen.length < (options.only?.length ?? 0)) {
  console.error(`The faults are:\n${faults.map(({ name }) => name).join("\n")}`);
  process.exit(1);
}

await checkTeeth({
  script: "scripts/simulate-detection.ts",
  faults: chosen,
  historiesMax: 1000,
  usesPostgres: options.postgres ?? false,
  headingOf: ({ name }) => `With fault ${name}`,
});
