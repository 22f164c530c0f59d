import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { referenceFiles } from "../../scripts/reference.ts";
import { configFile } from "../../src/cli/config.ts";

const read = (path) => readFileSync(path, "utf8");
const docs = readdirSync("docs").filter((name) => name.endsWith(".md"));
const pages = ["README.md", ...docs.map((name) => join("docs", name))];

test.each(Object.entries(referenceFiles))("docs/%s is current", (name, content) => {
  const remedy = "Run `npx tsx scripts/reference.ts`.";
  expect(JSON.parse(read(join("docs", name))), remedy).toEqual(content);
});

test("the manual's configuration examples fit the published schema, and a misspelt one does not", () => {
  const fits = new Ajv2020({ validateFormats: false }).compile(
    referenceFiles["config.schema.json"],
  );
  const examples = pages.flatMap((page) => [...read(page).matchAll(/```json\s(.*?)```/gs)]);
  expect(examples.length).toBeGreaterThan(0);
  for (const [, example] of examples) expect(fits(JSON.parse(example)), example).toBe(true);
  expect(fits({ timezone: "UTC" })).toBe(false);
});

test("a configuration file may name its schema for an editor", () => {
  expect(configFile.safeParse({ $schema: "./docs/config.schema.json" }).success).toBe(true);
});

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...pages, "CHANGELOG.md"].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^#)]*)#?([^)]*)\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
