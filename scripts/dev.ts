// The server, restarted on change, behind Vite's dev server. Other arguments go to `scx serve`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "vite";
import { freePort } from "./free-port.ts";

const apiPort = await freePort();
const vite = await createServer({
  root: "web",
  clearScreen: false,
  server: { host: "127.0.0.1", proxy: { "/api": { target: `http://127.0.0.1:${apiPort}` } } },
});
await vite.listen();
vite.printUrls();

const watch = ["node_modules/tsx/dist/cli.mjs", "watch", "--clear-screen=false"];
const serve = ["src/cli/main.ts", "serve", ...process.argv.slice(2), "--port", `${apiPort}`];
const server = spawn(process.execPath, [...watch, ...serve], { stdio: "inherit" });
process.on("exit", () => server.kill());

const [status] = await once(server, "exit");
await vite.close();
process.exitCode = status ?? 1;
