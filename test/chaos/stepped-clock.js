// Loaded into a server with --import. Its wall clock is then off by the milliseconds in a file.
import { readFileSync } from "node:fs";

const trueNow = Date.now;
let stepMs = 0;
setInterval(() => {
  stepMs = Number(readFileSync(process.env.CLOCK_STEP_FILE, "utf8") || stepMs);
}, 20).unref();

Date.now = () => trueNow() + stepMs;
