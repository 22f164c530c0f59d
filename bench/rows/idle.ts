// What a server asks of its database while nobody uses it, and how soon it wakes for an approval.
import { setTimeout as sleep } from "node:timers/promises";
import { serveCarrier } from "../../src/demo/sandbox/server.ts";
import { secondMs } from "../../src/domain/time.ts";
import { drawUpCard, openCase, terms } from "../../test/chaos/paperwork.ts";
import { type Figure, whole } from "../support/figures.ts";
import { countingProxy } from "../support/postgres-proxy.ts";
import { withServer, withWorkspace } from "../support/product.ts";

const windowMs = 5 * secondMs;
/** Long enough to take in a heartbeat. */
const watchedMs = 65 * secondMs;

export async function idle(): Promise<Figure[]> {
  let orderedAtMs = Infinity;
  const carrier = await serveCarrier(({ method }) => {
    if (method === "GET") return { status: 200, body: { bookings: [] } };
    orderedAtMs = performance.now();
    return { status: 201, body: { status: "booked", bookingReference: "B-1", cost: terms.cost } };
  });
  const tms = { type: "http", url: carrier.url, lookup: true, settlesWithinSeconds: 60 };

  return withWorkspace(
    { store: "postgres", config: { connectors: { tms } } },
    async (workspace) => {
      const proxy = await countingProxy(workspace.databaseUrl ?? "");
      const env = { ...workspace.env, DATABASE_URL: proxy.url };

      return withServer({ ...workspace, env }, async ({ send }) => {
        const { id, digest } = await drawUpCard(send, await openCase(send, "S-1"), "tms");
        await sleep(windowMs);
        proxy.statementTimesMs.length = 0;
        await sleep(watchedMs);
        const times = [...proxy.statementTimesMs];
        const inWindowFrom = (from: number) =>
          times.filter((at) => at >= from && at < from + windowMs);
        const most = Math.max(...times.map((from) => inWindowFrom(from).length));

        const approvedAtMs = performance.now();
        await send(`POST proposals/${id}/decision?wait=10`, { decision: "approve", digest });
        const waitMs = orderedAtMs - approvedAtMs;
        return [
          {
            work: "Statements in five idle seconds",
            measured: `${most} at most; ${times.length} in ${watchedMs / secondMs} s`,
            target: { text: "At most 5", isMet: most <= 5 },
          },
          {
            work: "From an approval on that idle server to the carrier's order",
            measured: `${whole(waitMs)} ms`,
            target: { text: "At most 1 s", isMet: waitMs <= secondMs },
          },
        ];
      }).finally(proxy.close);
    },
  ).finally(carrier.close);
}
