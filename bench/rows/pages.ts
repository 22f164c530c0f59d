import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import type { Send } from "../../test/chaos/paperwork.ts";
import { atMost, type Figure, percentile, timed, whole } from "../support/figures.ts";
import { withDatabase, withServer, withWorkspace } from "../support/product.ts";
import { importShipments, referenceOf } from "../support/sheets.ts";

const sizes = { small: 10_000, large: 1_000_000 };
const lateOneIn = 20;
const warmUps = 50;
const samplesEach = 400;

interface List {
  items: { id: string }[];
}

export async function pages(): Promise<Figure[]> {
  return withWorkspace({ store: "postgres" }, (workspace) =>
    withServer(workspace, async (server) => {
      async function measureAt(from: number, until: number) {
        await importShipments(server, { from, until }, (n) => (n % lateOneIn === 0 ? 40 : 20));
        await withDatabase(workspace, settle);
        return p95sAt(until, server.send);
      }
      const small = await measureAt(0, sizes.small);
      const large = await measureAt(sizes.small, sizes.large);

      return [...large].map(([work, largeMs]) => {
        const smallMs = small.get(work) ?? Number.NaN;
        return {
          work: `${work}, p95 at ${whole(sizes.large)} shipments`,
          measured: `${largeMs.toFixed(1)} ms; at ${whole(sizes.small)} ${smallMs.toFixed(1)} ms`,
          target: atMost(2, largeMs / smallMs),
        };
      });
    }),
  );
}

/** A workspace grows over months, by when the sealer and autovacuum have long caught up. */
async function settle(client: pg.Client): Promise<void> {
  while ((await client.query("select from unsealed limit 1")).rowCount) await sleep(1000);
  await client.query("vacuum analyze");
  await client.query("checkpoint");
}

/** The requests that the console makes. Cases and search terms are spread over the whole store. */
async function p95sAt(size: number, send: Send): Promise<Map<string, number>> {
  const lateReference = (turn: number) =>
    referenceOf(((turn * 7919) % (size / lateOneIn)) * lateOneIn);
  const open = "cases?needsAttention=true&snoozed=false&limit=50";
  const listOf = async (query: string) => {
    const { items } = await send<List>(`GET ${query}`);
    assert(items[0], `${query} found nothing`);
    return items[0].id;
  };

  const routes: Record<string, (turn: number) => string | Promise<string>> = {
    "Queue page": () => `${open}&foldIncidents=true`,
    "Case page": async (turn) => `cases/${await listOf(`cases?shipment=${lateReference(turn)}`)}`,
    "Search by reference": (turn) => `${open}&search=${lateReference(turn)}`,
    "Search by a common word": (turn) => `${open}&search=${["rotter", "genoa"][turn % 2]}`,
  };

  const p95s = new Map<string, number>();
  for (const [name, routeAt] of Object.entries(routes)) {
    const tookMs = [];
    for (let turn = 0; turn < warmUps + samplesEach; turn += 1) {
      const route = await routeAt(turn);
      tookMs.push(await timed(() => (route.includes("?") ? listOf(route) : send(`GET ${route}`))));
    }
    p95s.set(name, percentile(tookMs.slice(warmUps), 0.95));
  }
  return p95s;
}
