// Takes each guard out of a temporary copy of the source, and checks that the simulation notices.
import { Command } from "commander";
import { guards } from "../test/simulation/guards.ts";
import { checkTeeth } from "./teeth.ts";

const options = new Command("npm run simulate:teeth --")
  .option("--postgres", "use a throwaway PostgreSQL server, which is faster")
  .option("--only <words>", "only the guards whose name or kind of history has these words", "")
  .parse()
  .opts<{ postgres?: true; only: string }>();

const chosen = guards.filter(({ name, among }) => `${name} ${among}`.includes(options.only));
if (chosen.length === 0) throw new Error(`No guard has "${options.only}" in its name.`);

await checkTeeth({
  script: "scripts/simulate.ts",
  faults: chosen,
  historiesMax: 1500,
  usesPostgres: options.postgres ?? false,
  headingOf: ({ name }) => `Without ${name}`,
});
