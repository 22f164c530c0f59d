import { defineConfig } from "tsdown";

export default defineConfig({
  entry: { cli: "src/cli/main.ts", "file-worker": "src/feeds/mail/file-worker.js" },
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: false,
  // The console is built separately, into dist/web.
  clean: ["dist/*.js"],
  logLevel: "warn",
});
