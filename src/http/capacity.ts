import { EventEmitter, once } from "node:events";
import type { FastifyRequest } from "fastify";
import { readableBytes } from "../desk/imports/readable-bytes.ts";
import { secondMs } from "../domain/time.ts";
import { bodyBytesMax, megabyte } from "./bodies.ts";
import { Problem } from "./problems.ts";
import type { Api } from "./routes.ts";

// Each file is bounded by its reader. This bounds how many are in memory at once.

/** A body this small is never kept out, so approvals and sign-ins get through any crowd. */
const smallBodyBytes = 64 * 1024;
const arrivingBytesMax = { users: 200 * megabyte, strangers: 100 * megabyte };
/** Reading takes many times a file's size, until the limits on rows and events cap it. */
const weights = { least: megabyte / 16, most: 8 * megabyte, total: 10 * megabyte };
const patienceMs = 30 * secondMs;

declare module "fastify" {
  interface FastifyInstance {
    reading: Allowance;
  }
}

const turns = new WeakMap<FastifyRequest, GiveBack>();

export function limitWhatIsInHand(server: Api): void {
  // Users have an allowance of their own, so that strangers who send slowly cannot keep them out.
  const users = new Allowance(arrivingBytesMax.users);
  const strangers = new Allowance(arrivingBytesMax.strangers);
  server.addHook("preParsing", async (request, { raw: response }) => {
    const bytes = bytesToCome(request);
    if (bytes <= smallBodyBytes || response.destroyed) return;
    const giveBack = (request.actor ? users : strangers).take(bytes);
    if (!giveBack) throw serverBusy();
    response.once("close", giveBack);
  });

  server.decorate("reading", new Allowance(weights.total));
  // The bytes are given back on answering, since reading goes on after a client hangs up.
  server.addHook("onSend", (request, _reply, payload, done) => {
    turns.get(request)?.();
    done(null, payload);
  });
}

function bytesToCome(request: FastifyRequest): number {
  const { "content-length": stated = 0, "transfer-encoding": chunked } = request.headers;
  if (!chunked && Number(stated) <= smallBodyBytes) return 0;
  return Math.min(chunked ? Infinity : Number(stated), bodyBytesMax(request));
}

/** Waits until there is memory to read this file in. The turn lasts until the request is answered. */
export async function awaitTurnToRead(request: FastifyRequest, file: Buffer): Promise<void> {
  const weight = Math.min(Math.max(await readableBytes(file), weights.least), weights.most);
  const impatience = new AbortController();
  const giveUp = () => impatience.abort();
  const timer = setTimeout(giveUp, patienceMs);
  request.socket.once("close", giveUp);

  const giveBack = await request.server.reading.waitFor(weight, impatience.signal);
  clearTimeout(timer);
  request.socket.off("close", giveUp);
  if (!giveBack) throw serverBusy();
  turns.set(request, giveBack);
}

/** Extends the turn, for work that keeps the file after the request has been answered. */
export function holdUploadSlotUntil(request: FastifyRequest, ended: Promise<unknown>): void {
  const giveBack = turns.get(request);
  turns.delete(request);
  ended.then(giveBack, giveBack);
}

function serverBusy(): Problem {
  const detail =
    "The server is busy with other large files, and took nothing of this one. " +
    "Send it again when they are done.";
  return new Problem(503, "server_busy", detail, patienceMs);
}

export type GiveBack = () => void;

/** An allowance is a number of bytes that the requests in progress share. */
export class Allowance {
  #free: number;
  readonly #news = new EventEmitter<{ freed: [] }>().setMaxListeners(0);

  constructor(bytes: number) {
    this.#free = bytes;
  }

  /** Counts the requests that are waiting for bytes. */
  get waiting(): number {
    return this.#news.listenerCount("freed");
  }

  /** Returns null if too few bytes are free. Giving them back twice is harmless. */
  take(bytes: number): GiveBack | null {
    if (bytes > this.#free) return null;
    this.#free -= bytes;
    let held = bytes;
    return () => {
      this.#free += held;
      held = 0;
      this.#news.emit("freed");
    };
  }

  /** Returns null if the signal comes first. A small request that fits goes ahead of a large one. */
  async waitFor(bytes: number, signal: AbortSignal): Promise<GiveBack | null> {
    while (!signal.aborted) {
      const giveBack = this.take(bytes);
      if (giveBack) return giveBack;
      await once(this.#news, "freed", { signal }).catch(() => {});
    }
    return null;
  }
}
