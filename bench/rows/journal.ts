import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { sql } from "kysely";
import { pino } from "pino";
import { startPostgres } from "../../scripts/postgres.ts";
import { openDemoWorkspace } from "../../src/cli/demo-workspace.ts";
import { playScript, referenceCases } from "../../src/demo/script.ts";
import { caseBundle } from "../../src/desk/evidence/bundle.ts";
import { sealJournal } from "../../src/desk/evidence/seal.ts";
import type { Services } from "../../src/desk/services.ts";
import { unzipBundle } from "../../src/evidence/bundle/zip.ts";
import { openNotary } from "../../src/evidence/log/notary.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { logSize } from "../../src/store/evidence/leaves.ts";
import { openStore, type StoreSettings } from "../../src/store/open.ts";
import { type Figure, median, range, seconds, timed, times, whole } from "../support/figures.ts";

const entries = 1_000_000;
const [caseId] = referenceCases;
/** Far less than the journal, so a reader that held on to it would crash. */
const heapMegabytesMax = 96;

export async function journal(): Promise<Figure[]> {
  const postgres = await startPostgres();
  const dataDir = await mkdtemp(join(tmpdir(), "scx-bench-"));
  const settings = { dataDir, databaseUrl: postgres.url };
  const store = await openStore(settings);
  try {
    const demo = await openDemoWorkspace(store, pino({ level: "silent" }));
    await playScript({ ...demo, say() {} }).finally(demo.closeCarrier);
    const services = { ...demo.services, notary: await openNotary(settings) };

    const smallMs = await bundleMs(services);
    await growTo(services, entries);
    const sealingMs = await timed(async () => {
      while ((await sealJournal(services)).sealed > 0);
    });
    const largeMs = await bundleMs(services);
    const [bare, verify] = [
      await readAlone("baseline", settings),
      await readAlone("verify", settings),
    ];
    assert.equal(verify.entries, await logSize(services.db));

    return [
      {
        work: "Sealing the journal",
        measured: `${whole((entries * 1000) / sealingMs)} entries a second`,
      },
      {
        work: `One case's bundle, in a journal of ${whole(entries)}`,
        measured: `${whole(largeMs)} ms; with three cases ${whole(smallMs)} ms`,
        target: { text: "Under a second", isMet: largeMs < 1000 },
      },
      {
        work: `Verifying that journal, in a heap of ${heapMegabytesMax} MB`,
        measured:
          `${seconds(verify.tookMs)}, ${times(verify.tookMs / bare.tookMs)} a bare read and hash; ` +
          `${whole(verify.peakMegabytes)} MB resident`,
      },
    ];
  } finally {
    await store.close();
    await postgres.stop();
    await rm(dataDir, { recursive: true, force: true });
  }
}

/** Copies the reference run's entries, which are of a real mix and size, into new streams. */
async function growTo({ db }: Services, size: number): Promise<void> {
  await sql`create table if not exists pattern as select * from journal
            where stream like 'case:%' or stream like 'shipment:%'`.execute(db);
  for (;;) {
    const { rows } = await sql<{ count: number }>`select count(*) from journal`.execute(db);
    const count = rows[0]?.count ?? 0;
    if (count >= size) return;
    await sql`
      insert into journal (stream, seq, v, at, actor_id, type, data)
      select stream || '/' || ${count}::text || '/' || copy, seq, v, at, actor_id, type, data
      from generate_series(1, 1000) copy, pattern order by copy, position limit ${size - count}
    `.execute(db);
  }
}

async function bundleMs(services: Services): Promise<number> {
  const bundle = await unzipBundle(await caseBundle(services, caseId));
  assert.equal(verifyBundle(bundle).verdict, "satisfied");

  const samples = [];
  for (const _ of range(9)) samples.push(await timed(() => caseBundle(services, caseId)));
  return median(samples);
}

/** In a process of its own, so that the memory is that of the reading alone. */
async function readAlone(mode: "baseline" | "verify", { dataDir, databaseUrl }: StoreSettings) {
  const reader = fileURLToPath(new URL("journal-reader.ts", import.meta.url));
  const flags = [`--max-old-space-size=${heapMegabytesMax}`, "--import", "tsx"];
  const env = { SCX_DATA_DIR: dataDir, DATABASE_URL: databaseUrl };
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, reader, mode], { env });
  return JSON.parse(stdout) as { entries: number; tookMs: number; peakMegabytes: number };
}
