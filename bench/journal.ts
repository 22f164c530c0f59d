// A large journal on a throwaway PostgreSQL: `npx tsx bench/journal.ts [ENTRIES]`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { sql } from "kysely";
import { pino } from "pino";
import { startPostgres } from "../scripts/postgres.ts";
import { openDemoWorkspace } from "../src/cli/demo-workspace.ts";
import { playScript, referenceCases } from "../src/demo/script.ts";
import type { Desk } from "../src/desk/desk.ts";
import { caseBundle } from "../src/desk/evidence/bundle.ts";
import { sealJournal } from "../src/desk/evidence/seal.ts";
import { unzipBundle } from "../src/evidence/bundle/zip.ts";
import { openNotary } from "../src/evidence/log/notary.ts";
import { verifyBundle } from "../src/evidence/verify/verify-bundle.ts";
import { logSize } from "../src/store/evidence/leaves.ts";
import { openStore } from "../src/store/open.ts";

const entries = Number(process.argv[2] ?? 1_000_000);
const [caseId] = referenceCases;
/** Far less than the journal, so a reader that held on to it would crash. */
const heapMegabytesMax = 96;

const postgres = await startPostgres();
const dataDir = await mkdtemp(join(tmpdir(), "scx-bench-"));
const settings = { dataDir, databaseUrl: postgres.url };
const store = await openStore(settings);
try {
  const demo = await openDemoWorkspace(store, pino({ level: "silent" }));
  await playScript({ ...demo, say() {} }).finally(demo.closeCarrier);
  const desk = { ...demo.desk, notary: await openNotary(settings) };

  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  for (const size of [0, entries / 10, entries]) {
    await growTo(desk, size);
    console.log(JSON.stringify(await measure(desk)));
  }
} finally {
  await store.close();
  await postgres.stop();
  await rm(dataDir, { recursive: true, force: true });
}

/** Copies the reference run's entries, which are of a real mix and size, into new streams. */
async function growTo({ db }: Desk, size: number): Promise<void> {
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

async function measure(desk: Desk) {
  const sealedBefore = await logSize(desk.db);
  const sealingMs = await timed(async () => {
    while ((await sealJournal(desk)).sealed > 0);
  });
  const size = await logSize(desk.db);

  const bundleMs = [];
  for (let run = 0; run < 9; run += 1) bundleMs.push(await timed(() => caseBundle(desk, caseId)));
  const bundle = await unzipBundle(await caseBundle(desk, caseId));
  assert.equal(verifyBundle(bundle).verdict, "satisfied");
  bundleMs.sort((a, b) => a - b);

  const [baseline, verify] = [await readAlone("baseline"), await readAlone("verify")];
  assert.equal(verify.entries, size);
  return {
    entries: size,
    sealedPerSecond: Math.round(((size - sealedBefore) * 1000) / sealingMs),
    bundleMs: { median: bundleMs[4], slowest: bundleMs.at(-1) },
    baseline,
    verify,
    verifyToBaseline: Number((verify.seconds / baseline.seconds).toFixed(1)),
    load: Math.round(loadavg()[0] ?? 0),
  };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

/** In a process of its own, so that the memory is that of the reading alone. */
async function readAlone(mode: "baseline" | "verify") {
  const reader = fileURLToPath(new URL("journal-reader.ts", import.meta.url));
  const flags = [`--max-old-space-size=${heapMegabytesMax}`, "--import", "tsx"];
  const env = { ...process.env, SCX_DATA_DIR: dataDir, DATABASE_URL: postgres.url };
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, reader, mode], { env });
  return JSON.parse(stdout) as { entries: number; seconds: number };
}
