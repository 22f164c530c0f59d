import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

type PromptName =
  | "coordinator"
  | "verifier"
  | "brief"
  | "ask-again"
  | "write-up"
  | "rubric"
  | "smoke"
  | "read-reply";

// Prompts are found from the package's root, which is the same for source and bundle.
const manifest = createRequire(import.meta.url).resolve("exception-commander/package.json");

/** A file of `prompts/`, with each `{{name}}` in it filled in. */
export function prompt(name: PromptName, values: Record<string, string> = {}): string {
  const template = readFileSync(join(dirname(manifest), "prompts", `${name}.md`), "utf8");
  const filled = template.replace(/\{\{(\w+)\}\}/g, (_, key: string) => {
    const value = values[key];
    if (value === undefined) throw new Error(`The ${name} prompt needs a value for ${key}.`);
    return value;
  });
  return filled.replaceAll("\r\n", "\n").trim();
}
