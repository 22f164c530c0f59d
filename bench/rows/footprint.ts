import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { openStore } from "../../src/store/open.ts";
import { type Figure, range, whole } from "../support/figures.ts";
import { type Workspace, withServer, withWorkspace } from "../support/product.ts";
import { importShipments } from "../support/sheets.ts";

const shipmentCount = 100_000;
const updatesInARound = 20_000;
const rounds = 12;
const megabyte = 1024 * 1024;

export function footprint(): Promise<Figure[]> {
  return withWorkspace({ store: "embedded" }, async (workspace) => {
    const isRecord = await recordFilesIn(workspace);
    return withServer(workspace, async (server) => {
      await importShipments(server, { until: shipmentCount }, (n) => (n % 20 === 0 ? 40 : 20));

      const disk = [];
      for (const round of range(rounds)) {
        const etaInDays = (n: number) => (n % 20 === 0 ? 40 : 20) + 1 + (round % 2);
        await importShipments(server, { until: updatesInARound }, etaInDays);
        disk.push(await megabytesIn(join(workspace.dataDir, "store"), isRecord));
      }

      const peak = await peakMegabytesOf(server.pid);
      const working = disk.map((each) => each.working);
      const [early, late] = [working.slice(0, (2 * rounds) / 3), working.slice((2 * rounds) / 3)];
      const growth = Math.max(...late) / Math.max(...early) - 1;
      const recordGrowth = (disk.at(-1)?.record ?? 0) - (disk[0]?.record ?? 0);
      const bytesAnUpdate = (recordGrowth * megabyte) / ((rounds - 1) * updatesInARound);
      return [
        {
          work: `Memory at ${whole(shipmentCount)} shipments, embedded`,
          measured: `${whole(peak)} MB resident at its peak`,
          target: { text: "Under 1,024 MB", isMet: peak < 1024 },
        },
        {
          work: `Disk after each ${whole(updatesInARound)} updates, but for the journal`,
          measured: `${working.map(whole).join(", ")} MB`,
          target: {
            text: `${whole(100 * growth)}% in the last third, against at most 5%`,
            isMet: growth <= 0.05,
          },
        },
        {
          work: "The journal, which keeps every change",
          measured: `${whole(bytesAnUpdate)} bytes an update`,
        },
      ];
    });
  });
}

/** Tells the files of the append-only journal and its Merkle log from the rest. */
async function recordFilesIn(workspace: Workspace): Promise<(path: string) => boolean> {
  const { db, close } = await openStore(workspace);
  const { rows } = await sql<{ path: string }>`
    with kept as (select oid, reltoastrelid from pg_class where relname in ('journal', 'leaves')),
      parts as (select oid from kept union select reltoastrelid from kept)
    select pg_relation_filepath(oid) as path from parts
    union select pg_relation_filepath(indexrelid) from pg_index where indrelid in (table parts)
  `
    .execute(db)
    .finally(close);
  const paths = new Set(rows.map(({ path }) => path));
  return (path) => paths.has(path.replace(/(_[a-z]+|\.\d+)$/, ""));
}

async function megabytesIn(folder: string, isRecord: (path: string) => boolean) {
  const total = { record: 0, working: 0 };
  for (const path of await readdir(folder, { recursive: true })) {
    // A checkpoint may have removed it since the listing.
    const size = (await stat(join(folder, path)).catch(() => null))?.size ?? 0;
    total[isRecord(path) ? "record" : "working"] += size / megabyte;
  }
  return total;
}

/** Linux only. */
async function peakMegabytesOf(pid: number): Promise<number> {
  const status = await readFile(`/proc/${pid}/status`, "utf8");
  return Number(/VmHWM:\s+(\d+) kB/.exec(status)?.[1]) / 1024;
}
