import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { Refused } from "../../src/domain/refusal.ts";
import { bundleLimits } from "../../src/evidence/bundle/format.ts";
import { unzipBundle, zipBundle } from "../../src/evidence/bundle/zip.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";

const text = Buffer.from("Some words, often repeated. ".repeat(50));
const files = new Map([
  ["manifest.json", text],
  ["audit.json", text],
]);
const zipped = zipBundle(files);
const zip = (entries) => Buffer.from(zipSync(entries));
const refusalOf = (bytes) =>
  unzipBundle(bytes).then(
    () => null,
    (error) => (error instanceof Refused ? error.refusal.code : error),
  );

/** Rewrites the size that the directory declares for the first file. */
function declaring(size) {
  const copy = Buffer.from(zipped);
  copy.writeUInt32LE(size, copy.indexOf("PK\x01\x02", 0, "latin1") + 24);
  return copy;
}

test("a zip that is cut short anywhere is refused as damaged", async () => {
  for (let length = 0; length < zipped.length; length += 1) {
    expect(await refusalOf(zipped.subarray(0, length))).toBe("bundle_damaged");
  }
});

test("a changed byte never changes a file's content unnoticed, and never crashes", async () => {
  const change = [fc.nat(zipped.length - 1), fc.integer({ min: 1, max: 255 })] as const;
  const property = fc.asyncProperty(...change, async (place, bits) => {
    const damaged = Buffer.from(zipped);
    damaged[place] ^= bits;
    const read = await unzipBundle(damaged).catch((error) => error);
    if (read instanceof Map) for (const content of read.values()) expect(content).toEqual(text);
    else expect(read).toBeInstanceOf(Refused);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

test("size is refused from what the zip declares, and a false declaration stops the reading", async () => {
  expect(await refusalOf(declaring(bundleLimits.bytesMax + 1))).toBe("bundle_too_large");
  expect(await refusalOf(declaring(10))).toBe("bundle_damaged");
  expect(await refusalOf(Buffer.alloc(bundleLimits.zippedBytesMax + 1))).toBe("bundle_too_large");
  const many = Array.from({ length: bundleLimits.filesMax + 1 }, (_, each) => [
    `${each}.txt`,
    text,
  ]);
  expect(await refusalOf(zip(Object.fromEntries(many)))).toBe("bundle_too_large");
});

test("two files of one name, or a name that climbs out, are refused", async () => {
  const twins = zip({ "audit.json": text, "audit.jsoX": text }).toString("latin1");
  const renamed = Buffer.from(twins.replaceAll("audit.jsoX", "audit.json"), "latin1");
  await expect(unzipBundle(renamed)).rejects.toThrow("two files have the same name");
  expect(await refusalOf(zip({ "../audit.json": text }))).toBe("bundle_damaged");
});

test("a bundle that a file manager has unzipped and zipped again reads the same", async () => {
  const folder = { ...Object.fromEntries(files), ".DS_Store": text };
  const again = zip({ "SCX-2026-071": folder, __MACOSX: { "._audit.json": text } });
  expect(await unzipBundle(again)).toEqual(files);
});

test("a zip of something else is refused by what it lacks", () => {
  expect(() => verifyBundle(new Map([["notes.txt", text]]))).toThrow("it has no manifest.json");
  expect(() => verifyBundle(files)).toThrow("manifest.json is not JSON");
  expect(() => verifyBundle(new Map([["manifest.json", Buffer.from("null")]]))).toThrow(
    "malformed",
  );
});
