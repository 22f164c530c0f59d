import { readdirSync, readFileSync } from "node:fs";

const fixtures = new URL("fixtures/", import.meta.url);

/** What each release left behind, by `npm run release:fixtures`. */
export const releases = readdirSync(fixtures).map((version) => {
  const bytesOf = (name) => readFileSync(new URL(`${version}/${name}`, fixtures));
  return { version, bytesOf, jsonOf: (name) => JSON.parse(bytesOf(name).toString()) };
});
