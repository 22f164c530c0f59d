import assert from "node:assert/strict";
import { X12Interchange, X12Parser } from "node-x12";
import { tokeniseX12 } from "../../src/feeds/tracking/x12/tokenise.ts";
import { atLeast, type Figure, median, timed, whole } from "../support/figures.ts";
import { statusMessages } from "../support/x12.ts";

const setCount = 20_000;
const rounds = 15;

export async function tokenising(): Promise<Figure[]> {
  const text = statusMessages(setCount, () => 20);
  function ours() {
    const segments = tokeniseX12(text, assert.fail);
    assert.equal(segments.filter(([tag]) => tag === "ST").length, setCount);
  }
  function theirs() {
    const parsed = new X12Parser().parse(text);
    assert(parsed instanceof X12Interchange);
    assert.equal(parsed.functionalGroups[0]?.transactions.length, setCount);
  }

  const samples = { ours: [] as number[], theirs: [] as number[] };
  for (let round = 0; round < rounds; round += 1) {
    samples.ours.push(await timed(ours));
    samples.theirs.push(await timed(theirs));
  }
  const rateOf = (ms: number[]) => text.length / 1000 / median(ms);
  const [ourRate, theirRate] = [rateOf(samples.ours), rateOf(samples.theirs)];
  return [
    {
      work: "Tokenising X12",
      measured: `${whole(ourRate)} MB/s; node-x12 ${whole(theirRate)} MB/s`,
      target: atLeast(2, ourRate / theirRate),
    },
  ];
}
