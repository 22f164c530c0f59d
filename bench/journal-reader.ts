// One pass over the journal, for journal.ts. The baseline only reads each row and hashes its text.
import assert from "node:assert/strict";
import { sql } from "kysely";
import { readSettings } from "../src/cli/settings.ts";
import { verifyJournal } from "../src/desk/evidence/verify-journal.ts";
import { sha256Hex } from "../src/domain/canonical.ts";
import { folderNotary } from "../src/evidence/log/notary.ts";
import { openStore } from "../src/store/open.ts";

const settings = readSettings();
const { db, close } = await openStore(settings);

async function verify() {
  const { verdict, checks, entries } = await verifyJournal({ db, notary: folderNotary(settings) });
  assert.equal(verdict, "satisfied", JSON.stringify(checks));
  return { entries };
}

async function baseline() {
  let [entries, bytes, after] = [0, 0, 0];
  for (;;) {
    const { rows } = await sql<{ position: number; text: string }>`
      select position, data::text as text from journal
      where position > ${after} order by position limit 1000
    `.execute(db);
    if (rows.length === 0) return { entries, megabytes: Math.round(bytes / 1e6) };
    for (const { position, text } of rows) {
      sha256Hex(text);
      [entries, bytes, after] = [entries + 1, bytes + text.length, position];
    }
  }
}

const start = performance.now();
const result = await (process.argv[2] === "verify" ? verify() : baseline());
const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
console.log(
  JSON.stringify({
    ...result,
    seconds: Math.round(performance.now() - start) / 1000,
    cpuSeconds: Math.round((userCPUTime + systemCPUTime) / 1e6),
    peakMegabytes: Math.round(maxRSS / 1024),
  }),
);
await close();
