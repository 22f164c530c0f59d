import { afterAll, expect } from "vitest";
import { guard } from "./loopback-only.js";

const preload = `--import=${new URL("loopback-only.js", import.meta.url).href}`;
const options = process.env.NODE_OPTIONS ?? "";
if (!options.includes(preload)) process.env.NODE_OPTIONS = `${options} ${preload}`.trim();

afterAll(() => {
  expect(guard.refused.splice(0), "connections to hosts outside loopback").toEqual([]);
});
