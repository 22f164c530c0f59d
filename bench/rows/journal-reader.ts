// One pass over the journal, for journal.ts. The baseline only reads each row and hashes its text.
import assert from "node:assert/strict";
import { sql } from "kysely";
import { readSettings } from "../../src/cli/settings.ts";
import { verifyJournal } from "../../src/desk/evidence/verify-journal.ts";
import { sha256Hex } from "../../src/domain/canonical.ts";
import { folderNotary } from "../../src/evidence/log/notary.ts";
import { openStore } from "../../src/store/open.ts";

const settings = readSettings();
const { db, close } = await openStore(settings);

async function verify() {
  const { verdict, checks, entries } = await verifyJournal({ db, notary: folderNotary(settings) });
  assert.equal(verdict, "satisfied", JSON.stringify(checks));
  return entries;
}

async function baseline() {
  let [entries, after] = [0, 0];
  for (;;) {
    const { rows } = await sql<{ position: number; text: string }>`
      select position, data::text as text from journal
      where position > ${after} order by position limit 1000
    `.execute(db);
    if (rows.length === 0) return entries;
    for (const { position, text } of rows) {
      sha256Hex(text);
      [entries, after] = [entries + 1, position];
    }
  }
}

const startMs = performance.now();
const entries = await (process.argv[2] === "verify" ? verify() : baseline());
const tookMs = performance.now() - startMs;
console.log(
  JSON.stringify({ entries, tookMs, peakMegabytes: process.resourceUsage().maxRSS / 1024 }),
);
await close();
