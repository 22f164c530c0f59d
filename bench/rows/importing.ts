import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { sql } from "kysely";
import { openStore } from "../../src/store/open.ts";
import {
  atMost,
  type Figure,
  median,
  percentile,
  seconds,
  timed,
  whole,
} from "../support/figures.ts";
import { importFile, type Running, withServer, withWorkspace } from "../support/product.ts";

// USAID's SCMS delivery history (CC-BY), read where it lies.
const history = new URL(
  "../../../shared/samples/usaid/SCMS_Delivery_History_Dataset.csv",
  import.meta.url,
);
const mapping = {
  reference: "ASN/DN #",
  units: "Line Item Quantity",
  promisedBy: "Scheduled Delivery Date",
  deliveredAt: "Delivered to Client Date",
  destination: "Country",
};
const rowCount = 10_324;
const rounds = 3;

export async function importing(): Promise<Figure[]> {
  const file = await readFile(history);
  const samples = { ours: [] as number[], bare: [] as number[] };
  for (let round = 0; round < rounds; round += 1) {
    samples.bare.push(await bareImportMs(file));
    samples.ours.push((await importIntoNewStore(file, rowCount)).tookMs);
  }
  const [oursMs, bareMs] = [median(samples.ours), median(samples.bare)];
  const { tookMs, waitsMs } = await importIntoNewStore(tenTimes(file), 10 * rowCount);

  const waits = `p95 ${whole(percentile(waitsMs, 0.95))} ms, longest ${whole(Math.max(...waitsMs))} ms`;
  return [
    {
      work: "Importing the USAID file, embedded",
      measured: `${seconds(oursMs)}; csv-parse and a bulk insert ${seconds(bareMs)}`,
      target: atMost(5, oursMs / bareMs),
    },
    {
      work: "Ten times its rows",
      measured: `${seconds(tookMs)}; the queue answered meanwhile in ${waits}`,
      target: atMost(12, tookMs / oursMs),
    },
  ];
}

function importIntoNewStore(file: Buffer, rows: number) {
  return withWorkspace({ store: "embedded" }, (workspace) =>
    withServer(workspace, async (server) => {
      const done = new AbortController();
      const probing = probe(server, done.signal);
      const tookMs = await timed(async () => {
        assert.equal((await importFile(server, file, mapping)).rows, rows);
      }).finally(() => done.abort());
      return { tookMs, waitsMs: await probing };
    }),
  );
}

async function probe({ send }: Running, signal: AbortSignal): Promise<number[]> {
  const waitsMs = [];
  while (!signal.aborted) {
    waitsMs.push(await timed(() => send("GET cases")));
    await sleep(500);
  }
  return waitsMs;
}

/** The mapped columns into one indexed table of the same store, with no check of any kind. */
function bareImportMs(file: Buffer): Promise<number> {
  return withWorkspace({ store: "embedded" }, async (workspace) => {
    const { db, close } = await openStore(workspace);
    await sql`create table bare (reference text, units int, promised date, delivered date, country text)`.execute(
      db,
    );
    await sql`create index on bare (reference)`.execute(db);

    return timed(async () => {
      const rows = parse<Record<string, string>>(file, { columns: true, bom: true });
      const [reference, units, promised, delivered, country] = Object.values(mapping).map(
        (header) => rows.map((row) => row[header]),
      );
      const { numAffectedRows } = await sql`
        insert into bare select * from unnest(${reference}::text[], ${units}::int[],
          ${promised}::date[], ${delivered}::date[], ${country}::text[])
      `.execute(db);
      assert.equal(Number(numAffectedRows), rowCount);
    }).finally(close);
  });
}

/** Each copy's shipments have references of their own. */
function tenTimes(file: Buffer): Buffer {
  const text = file.toString("latin1");
  const lineBreak = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const [header, ...lines] = text.trimEnd().split(lineBreak);
  const copies = [..."ABCDEFGHIJ"].flatMap((letter) =>
    lines.map((line) => line.replace(/,(ASN|DN)-/, `,$1-${letter}`)),
  );
  return Buffer.from([header, ...copies].join(lineBreak), "latin1");
}
