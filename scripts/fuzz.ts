// Damages tracking messages at random: npm run fuzz -- [--runs N] [--seed N] [FILE...]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { damaged, ownMessages, readOrRefuse } from "../test/feeds/tracking-damage.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "200000" },
    seed: { type: "string", default: String(Date.now() % 2 ** 31) },
  },
});

const messages = [...ownMessages, ...positionals.map((path) => readFileSync(path))];
const outcomes = { read: 0, refused: 0 };
console.log(`Damaging ${messages.length} messages, with the seed ${values.seed}.`);

const property = fc.property(damaged(messages), (bytes) => {
  outcomes[readOrRefuse(bytes)] += 1;
});
fc.assert(property, { numRuns: Number(values.runs), seed: Number(values.seed) });
console.log(`${outcomes.read} were read and ${outcomes.refused} refused. None broke a reader.`);
