import assert from "node:assert/strict";
import fc from "fast-check";
import { Refused } from "../../src/domain/refusal.ts";
import { isStorable } from "../../src/domain/text.ts";
import { statedTime } from "../../src/domain/time.ts";
import { trackingLimits } from "../../src/feeds/tracking/limits.ts";
import { readTracking, type TrackingReading } from "../../src/feeds/tracking/read-tracking.ts";
import { formatsExpressing, stories, trackingMessage } from "../support/tracking-messages.ts";

export const ownMessages = stories.flatMap((story) =>
  formatsExpressing(story).map((format) => trackingMessage(format, story, { reference: "S-1" })),
);

/** What the tokenisers and readers turn on. */
const fragments = [
  ..."*~>:+?'|\n\r\0\x1C\x1D\x85 09-\"\\{}[],",
  ...["ISA*", "GS*", "ST*315*1~", "SE*", "LX*1~", "AT7*AG", "B4*", "R4*E", "DTM*139*", "SG*PA~"],
  ...["UNA", "UNB+", "UNH+", "UNT+", "CNI+", "STS+1+", "TDT+20'", "LOC+7+", "DTM+132:", "??"],
  ...["\xEF\xBB\xBF", "\\ud800", "\\u0000", "__proto__", "constructor", "9".repeat(300)],
];

const edit = fc.record({
  at: fc.nat(),
  removed: fc.oneof(fc.nat(3), fc.nat(80)),
  inserted: fc.oneof(
    fc.constantFrom("", ...fragments),
    fc.string({ unit: "binary", maxLength: 4 }),
  ),
});

function withBytesEdited(message: Buffer): fc.Arbitrary<Buffer> {
  return fc.array(edit, { minLength: 1, maxLength: 6 }).map((edits) => {
    const edited = edits.reduce((text, { at, removed, inserted }) => {
      const start = at % (text.length + 1);
      return text.slice(0, start) + inserted + text.slice(start + removed);
    }, message.toString("latin1"));
    return Buffer.from(edited, "latin1");
  });
}

/** Edited bytes are seldom still JSON, so this swaps whole values to reach the readers. */
function withValuesSwapped(message: Buffer): fc.Arbitrary<Buffer> {
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, "\0\ud800", "constructor", "2027-02-30", { toString: 1 }, [[]]),
  );
  return fc.array(fc.tuple(fc.nat(), value), { minLength: 1, maxLength: 4 }).map((swaps) => {
    let count = 0;
    const parsed = JSON.parse(message.toString(), (_, kept) => {
      count += 1;
      return kept;
    });
    const byPosition = new Map(swaps.map(([at, swapped]) => [1 + (at % (count - 1)), swapped]));
    let position = -1;
    const swap = (_: string, kept: unknown) => {
      position += 1;
      return byPosition.has(position) ? structuredClone(byPosition.get(position)) : kept;
    };
    return Buffer.from(JSON.stringify(parsed, swap));
  });
}

export function damaged(messages: Buffer[]): fc.Arbitrary<Buffer> {
  const ways = messages.flatMap((message) => {
    const isJson = /^[{[]/.test(message.toString());
    return isJson
      ? [withBytesEdited(message), withValuesSwapped(message)]
      : withBytesEdited(message);
  });
  return fc.oneof(...ways);
}

function assertStorable(reading: TrackingReading): void {
  JSON.stringify(reading, (key, value) => {
    assert.notEqual(value, undefined, `${key} is missing`);
    if (typeof value === "string") {
      assert(isStorable(value) && value.length <= trackingLimits.textLengthMax, `${key} is unfit`);
    }
    if (value?.iso) assert.deepEqual(statedTime(value.iso, value.raw), value);
    return value;
  });
}

/** Any bytes are either refused with a reason, or read into values that the store can take. */
export function readOrRefuse(bytes: Buffer): "read" | "refused" {
  try {
    const reading = readTracking(bytes);
    assertStorable(reading);
    assert(reading.events.length + reading.warnings.length > 0, "it was read as nothing, silently");
    return "read";
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    assert(isStorable(error.message), "the refusal is unfit");
    return "refused";
  }
}
