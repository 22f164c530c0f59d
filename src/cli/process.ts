import type { Server } from "node:http";
import { setFlagsFromString } from "node:v8";
import { InvalidArgumentError, Option } from "commander";
import { secondMs } from "../domain/time.ts";
import { errorOnRecord } from "../http/logging.ts";

export function portOption(): Option {
  return new Option("--port <number>", "the port to listen on; 0 picks a free one")
    .default(4700)
    .argParser((text) => {
      if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
      throw new InvalidArgumentError("A port is a number from 0 to 65535.");
    });
}

/**
 * Resolves on Ctrl-C or SIGTERM. Later signals are ignored, since npm passes on one that the
 * terminal has already sent, and that must not cut a carrier call short.
 */
export function askedToStop(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
}

const requestGraceMs = 10 * secondMs;

/**
 * Lets the requests in hand finish. By itself, a closing server would then wait for each of their
 * clients to hang up, and wait for ever for one that has stalled.
 */
export async function closeGracefully(api: { server: Server; close(): PromiseLike<unknown> }) {
  const hangingUp = setInterval(() => api.server.closeIdleConnections(), 100);
  const cuttingOff = setTimeout(() => api.server.closeAllConnections(), requestGraceMs);
  try {
    await api.close();
  } finally {
    clearInterval(hangingUp);
    clearTimeout(cuttingOff);
  }
}

/** The log is JSON lines on standard error. */
export async function openLog(level: string) {
  const { pino } = await import("pino");
  const serializers = { err: errorOnRecord };
  return pino({ level, serializers, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}

/** On a large machine V8 lets the heap grow to four times what is live. This makes it twice. */
export function collectGarbageSooner(): void {
  setFlagsFromString("--heap-growing-percent=100");
}
