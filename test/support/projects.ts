import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Project = "pure" | "store" | "process" | "browser" | "samples" | "mail";

const storeHelpers = join("test", "support", "store.ts");
const isTestCode = (path: string) => /^(test|scripts)[\\/]/.test(path);

/** Sorts the test files by what they need, which their imports show, so that no list is kept. */
export function testFilesByProject(): Record<Project, string[]> {
  const files = { pure: [], store: [], process: [], browser: [], samples: [], mail: [] };
  for (const name of readdirSync("test", { recursive: true, encoding: "utf8" })) {
    const file = join("test", name).replaceAll("\\", "/");
    if (/\.test\.tsx?$/.test(file)) files[projectOf(file)].push(file);
  }
  return files;
}

function projectOf(file: string): Project {
  if (file.startsWith("test/browser/")) return "browser";
  if (file.startsWith("test/samples/")) return "samples";
  if (file.startsWith("test/mail-servers/")) return "mail";
  const imports = importsOf(file);
  if (imports.has("node:child_process")) return "process";
  return imports.has(storeHelpers) ? "store" : "pure";
}

/** What a file imports, itself or through other test code. The product's files are not followed. */
function importsOf(file: string, found = new Set<string>()): Set<string> {
  const statements = /^(?:import (?!type )|export [*{])[^;]*?"([^"]+)"/gm;
  for (const [, specifier] of readFileSync(file, "utf8").matchAll(statements)) {
    const target = specifier.startsWith(".") ? join(dirname(file), specifier) : specifier;
    if (found.has(target)) continue;
    found.add(target);
    if (isTestCode(target)) importsOf(target, found);
  }
  return found;
}

/** Whether a file's result can depend on the engine that `SCX_TEST_DATABASE_URL` chooses. */
export function dependsOnEngine(file: string): boolean {
  const helpers = [...importsOf(file)].filter((path) => isTestCode(path) && path !== storeHelpers);
  const choosesEngine = /openTestStore|(fresh|unmigrated)StoreSettings|testServerUrl/;
  return [file, ...helpers].some((path) => choosesEngine.test(readFileSync(path, "utf8")));
}
