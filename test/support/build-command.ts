import { execFileSync } from "node:child_process";
import { delimiter, resolve } from "node:path";

/** Tests start `dist/cli.js`, so it is brought up to date however Vitest was started. */
export default function setup() {
  const PATH = `${resolve("node_modules/.bin")}${delimiter}${process.env.PATH}`;
  const options = { env: { ...process.env, PATH }, stdio: "inherit" } as const;
  execFileSync(process.execPath, ["scripts/ready.js", "--command"], options);
}
