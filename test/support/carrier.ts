import { Ledger, type Treatment } from "../../src/demo/sandbox/ledger.ts";
import { type Respond, serveCarrier } from "../../src/demo/sandbox/server.ts";
import type { Instant } from "../../src/domain/time.ts";

/** What becomes of one request. `handle` gives it to the carrier's books and returns their reply. */
export type Fate = (
  handle: (treatment?: Treatment) => Awaited<ReturnType<Respond>>,
) => ReturnType<Respond>;

export const fates = {
  treated:
    (treatment: Treatment): Fate =>
    (handle) =>
      handle(treatment),
  replyLost:
    (treatment?: Treatment): Fate =>
    (handle) => {
      handle(treatment);
      return "drop";
    },
  requestLost: (): Fate => () => "drop",
  answered:
    (status: number, body: unknown): Fate =>
    () => ({ status, body }),
};

/** A carrier on a real socket. Each request meets the next fate queued for its kind, or none. */
export async function startTestCarrier(now: () => Instant, deduplicatesForSeconds = 0) {
  const ledger = new Ledger(now, deduplicatesForSeconds);
  const queued: Record<string, Fate[]> = { POST: [], GET: [] };
  const requests: Parameters<Respond>[0][] = [];

  const server = await serveCarrier((request) => {
    requests.push(request);
    const handle = (treatment?: Treatment) => ledger.handle(request, treatment);
    const fate = queued[request.method]?.shift();
    return fate ? fate(handle) : handle();
  });

  return {
    ...server,
    ledger,
    requests,
    orders: () => requests.filter(({ method }) => method === "POST"),
    lookups: () => requests.filter(({ method }) => method === "GET"),
    nextOrders: (...next: Fate[]) => queued.POST?.push(...next),
    nextLookups: (...next: Fate[]) => queued.GET?.push(...next),
  };
}
