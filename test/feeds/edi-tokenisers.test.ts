import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tokeniseEdifact } from "../../src/feeds/tracking/edifact/tokenise.ts";
import { tokeniseX12 } from "../../src/feeds/tracking/x12/tokenise.ts";

const seeded = { seed: 214, numRuns: 500 };

function unwarned(tokenise, text) {
  const warnings = [];
  const segments = tokenise(text, (warning) => warnings.push(warning));
  expect(warnings).toEqual([]);
  return segments;
}

const textOf = (characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 });
const tag = fc.constantFrom("AT7", "N1", "IT1", "LOC", "FTX", "UNS");
const lineBreak = fc.constantFrom("\n", "\r\n", "\r");
const distinct = (marks, count) =>
  fc.shuffledSubarray([...marks], { minLength: count, maxLength: count });

/** How a file is laid out: on one line, a segment to a line, or cut at a fixed width. */
const layout = fc.oneof(
  fc.record({ between: fc.constantFrom("", "\n", "\r\n", " \r\n\r\n") }),
  fc.record({ width: fc.integer({ min: 2, max: 120 }), lineBreak }),
);

function laidOut(segments, { between = "", width, lineBreak }) {
  const text = segments.join(between);
  return width ? text.match(new RegExp(`[^]{1,${width}}`, "g")).join(lineBreak) : text;
}

describe("X12", () => {
  const body = fc.array(fc.tuple(tag, fc.array(textOf("AZ09 .-é'?"), { maxLength: 6 })));
  const interchange = fc
    .record({ marks: distinct("*~>|^:!\x1C\x1D\x85", 3), padded: fc.boolean(), body })
    .map(({ marks: [element, component, terminator], padded, body }) => {
      const field = (text, width) => (padded ? text.padEnd(width) : text);
      const security = ["00", field("", 10), "00", field("", 10)];
      const parties = ["ZZ", field("A-GS", 15), "ZZ", field("ISA", 15)];
      const control = ["270105", "0900", "U", "00401", "000000001", "0", "P", component];
      const segments = [
        ["ISA", ...security, ...parties, ...control],
        ["GS", "QM"],
        ...body.map(([name, elements]) => [name, ...elements]),
        ["IEA", "1"],
      ];
      return { segments, lines: segments.map((each) => each.join(element)), terminator };
    });

  test("any delimiters, padding and layout give back the segments, interchange by interchange", () => {
    const file = fc.array(interchange, { minLength: 1, maxLength: 3 });
    const property = fc.property(file, layout, (interchanges, style) => {
      const written = interchanges.flatMap(({ lines, terminator }) =>
        lines.map((line) => line + terminator),
      );
      expect(unwarned(tokeniseX12, laidOut(written, style))).toEqual(
        interchanges.flatMap(({ segments }) => segments),
      );
    });
    fc.assert(property, seeded);
  });

  test("a line break may be the terminator", () => {
    const property = fc.property(interchange, lineBreak, ({ lines, segments }, ending) => {
      expect(unwarned(tokeniseX12, lines.join(ending))).toEqual(segments);
    });
    fc.assert(property, seeded);
  });
});

describe("EDIFACT", () => {
  const element = fc.array(textOf("AZ09 .é:+?'*~|\\"), { minLength: 1, maxLength: 4 });
  const body = fc.array(fc.tuple(tag, fc.array(element, { maxLength: 5 })));
  const advised = fc.option(distinct(":+?'*~|\\", 4));

  function written(marks, segments) {
    const [component, separator, release, terminator] = marks ?? ":+?'";
    const special = [component, separator, release, terminator];
    const released = (text) =>
      [...text].map((each) => (special.includes(each) ? release + each : each)).join("");
    const lines = segments.map(
      (segment) =>
        segment.map((parts) => parts.map(released).join(component)).join(separator) + terminator,
    );
    return marks ? [`UNA${component}${separator}.${release} ${terminator}`, ...lines] : lines;
  }

  const asLists = (segments) => segments.map((segment) => segment.map((each) => [each].flat()));

  test("any delimiters, escapes and layout give back the segments", () => {
    const property = fc.property(advised, body, layout, (marks, rest, style) => {
      const segments = [
        [["UNB"], ["UNOC", "3"]],
        ...rest.map(([name, elements]) => [[name], ...elements]),
      ];
      const text = laidOut(written(marks, segments), style);
      expect(asLists(unwarned(tokeniseEdifact, text))).toEqual(segments);
    });
    fc.assert(property, seeded);
  });

  test.each([
    ["a UNA whose space was stripped", "UNA:+.?'UNB+A:1'FTX+B'"],
    ["a UNA with no release character", "UNA:+.  'UNB+A:1'FTX+B'"],
    ["a UNA that ends segments at line breaks", "UNA:+.? \r\nUNB+A:1\r\nFTX+B\r\n"],
    ["lines with no terminator at all", "UNB+A:1\nFTX+B\n"],
    ["level B's control characters", "UNB\x1DA\x1F1\x1CFTX\x1DB\x1C"],
    ["a needless escape", "UNB+?A:1'FTX+?B'"],
  ])("reads %s", (_, text) => {
    expect(asLists(unwarned(tokeniseEdifact, text))).toEqual([
      [["UNB"], ["A", "1"]],
      [["FTX"], ["B"]],
    ]);
  });

  test("an interchange with no UNA of its own has the usual delimiters", () => {
    expect(unwarned(tokeniseEdifact, "UNA|*.\\ ~UNB*A~UNB+B'")).toEqual([
      ["UNB", "A"],
      ["UNB", "B"],
    ]);
  });
});
