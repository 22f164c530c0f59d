import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { emptyDataDir } from "../support/store.ts";

const folder = await emptyDataDir();
const out = join(folder.dataDir, "bundles");
afterAll(folder.remove);

// The demo must ignore these, or it could touch a real workspace or a real carrier.
const run = await runCli(["demo", "--script", "--out", out], {
  DATABASE_URL: "not a url",
  SCX_CONFIG: "missing.json",
});
const [, first, second, third] = run.stdout.split(/^(?=== )/m);

function expectInOrder(text, phrases) {
  let rest = text;
  for (const phrase of phrases) {
    expect(rest).toContain(phrase);
    rest = rest.slice(rest.indexOf(phrase) + phrase.length);
  }
}

test("SCX-2026-071 is denied, presented again, booked once and replayed", () => {
  expect(run.code).toBe(0);
  expectInOrder(first, [
    "SCX-2026-071: detected, version 3, 240 units at risk",
    "Untrusted, flagged",
    "OPT-071-A",
    "It misses the promise",
    "OPT-071-B  Split air expedite: 240 units, USD 4,200.00",
    "quote Q-071-v4",
    "Score 91 (50 + 20 + 11.6 + 9.4). Recommended.",
    "OPT-071-C",
    "Ineligible.",
    "Challenge: NEEDS_CHANGES",
    "Validator: ready_for_human_approval",
    "denies",
    "is detected, version 3, 0 receipts. The carrier's ledger has 0 bookings",
    "is booked, under key SCX-2026-071:OPT-071-B:v3",
    "is resolved, version 4, 1 receipt. The carrier's ledger has 1 booking",
    "replayed",
    "is resolved, version 4, 1 receipt. The carrier's ledger has 1 booking",
  ]);
  const receipts = first.match(/rcpt_[0-9a-f]{20}, carrier reference SBX-\w{12},/g);
  expect(receipts).toEqual([receipts[0], receipts[0]]);
});

test("SCX-2026-072 needs a manager, is unknown without a word of failure, and is reconciled", () => {
  expectInOrder(second, [
    "for a manager, who must be a second person",
    "Refused (above_approver_limit)",
    "is unknown",
    "is booked",
    "basis: lookup",
    "The carrier's ledger has 1 booking",
  ]);
  expect(second + run.stderr).not.toMatch(/fail|error|retry|try again/i);
});

test("SCX-2026-073 has an expired best quote, and the advice is to wait", () => {
  expectInOrder(third, [
    "Ineligible. The quote expired",
    "more than the loss it avoids",
    "Recommendation: wait",
    "The carrier's ledger holds 2 bookings in all",
  ]);
});

test("it leaves a bundle for each case, which scx verify finds sound", async () => {
  const names = await readdir(out);
  expect(names).toEqual(["SCX-2026-071.zip", "SCX-2026-072.zip", "SCX-2026-073.zip"]);
  for (const name of names) {
    const { code, stdout } = await runCli(["verify", join(out, name)], { DATABASE_URL: "none" });
    expectInOrder(stdout, [name.slice(0, -4), "The signer was not checked", "\nsatisfied\n"]);
    expect(code).toBe(0);
  }
});
