import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readConfig } from "../../src/cli/config.ts";

const folder = await mkdtemp(join(tmpdir(), "scx-config-"));
afterAll(() => rm(folder, { recursive: true }));

async function read(content) {
  const path = join(folder, "scx.json");
  await writeFile(path, content);
  return readConfig(path);
}

const withTms = (settings) =>
  JSON.stringify({
    connectors: { tms: { type: "http", url: "http://127.0.0.1:9000", ...settings } },
  });

test("a connector that declares nothing promises nothing, and manual is always there", async () => {
  const { connectors, timeZone } = await read(`\uFEFF${withTms({})}\r\n`);
  expect([timeZone, ...connectors.map(({ profile }) => profile.name)]).toEqual([
    "UTC",
    "manual",
    "tms",
  ]);
  expect(connectors[1].profile.declares).toMatchObject({
    deduplicatesForSeconds: 0,
    lookup: false,
    settlesWithinSeconds: null,
    maxClockSkewSeconds: 5,
  });
});

test.each([
  [withTms({ settleWithinSeconds: 60 }), "settleWithinSeconds"],
  [withTms({ url: "tms.example.com" }), "connectors.tms.url"],
  [withTms({ url: "https://me:secret@tms.example.com" }), "Put credentials in `headers`"],
  [withTms({ headers: { Key: "a\r\nb: c" } }), "headers.Key"],
  ['{ "timeZone": "CEST+2" }', "IANA zone"],
  ['{ "connectors": {}, }', "could not be read as UTF-8 JSON"],
  [Buffer.from("\uFEFF{}", "utf16le"), "could not be read as UTF-8 JSON"],
])("%s is refused, naming %s", async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});
