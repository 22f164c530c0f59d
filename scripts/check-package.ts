// Installs the packed tarball outside the checkout, where only what was shipped can be found.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

const folder = fs.mkdtempSync(join(tmpdir(), "scx-package-"));

// npm hands this checkout's settings and tools down through the environment. A user has neither.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(local_prefix|engine)/.test(name)),
);
const run = (command: string, cwd = folder) => execSync(command, { cwd, env, stdio: "inherit" });

try {
  run(`npm pack --loglevel=warn --pack-destination "${folder}"`, ".");
  fs.writeFileSync(join(folder, "package.json"), "{}");
  run(`npm install --no-audit --no-fund ./${manifest.name}-${manifest.version}.tgz`);
  run(`${join("node_modules", ".bin", "scx")} demo --script --out bundles`);

  const page = join(folder, "node_modules", manifest.name, "dist", "web", "index.html");
  assert(fs.existsSync(page), "The package has no console.");
  console.error("The packed package runs the demo outside the checkout.");
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
