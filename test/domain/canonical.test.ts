import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../src/domain/canonical.ts";

test("canonical JSON is the same as the reference implementation of RFC 8785 gives", () => {
  const value = fc.anything({
    key: fc.oneof(fc.string({ unit: "binary" }), fc.nat(200).map(String)),
    values: [
      fc.string({ unit: "binary" }),
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.constantFrom(null, undefined, true, false, "\ud800", new Date(0)),
    ],
  });
  const property = fc.property(value, (each) => {
    expect(canonicalJson({ each })).toBe(canonicalize({ each }));
  });
  fc.assert(property, { seed: 8785, numRuns: 500 });
});

test("a number that JSON cannot hold is refused", () => {
  expect(() => canonicalJson({ minor: Number.NaN })).toThrow();
});
