import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { startImportServer } from "./support.ts";

async function saved(content) {
  const folder = await mkdtemp(join(tmpdir(), "scx-test-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "shipments.csv"), content);
  return join(folder, "shipments.csv");
}

test("scx inspect reads a sheet of quotes as one", async () => {
  const file = await saved("Ref,Mode,ETA,Units,Price,Fees\nS-1,Air,2027-08-03,5,300,45");
  const { quotes } = JSON.parse((await runCli(["inspect", file, "--json"])).stdout);
  expect(quotes).toMatchObject([{ cost: { amount: "345.00", currency: "USD" } }]);
});

test("scx inspect names the flag that answers its question", async () => {
  const file = await saved("Nr,units,promisedBy\nS-1,5,03/08/2027");
  const command = ["inspect", file, "--json", "--map", "reference=Nr"];

  const asked = await runCli(command);
  expect(asked.code).toBe(1);
  expect(asked.stderr).toContain("--date-order dmy|mdy");

  const answered = await runCli([...command, "--date-order", "dmy"]);
  expect(answered.code).toBe(0);
  expect(JSON.parse(answered.stdout)).toEqual({
    format: "csv",
    shipments: [{ reference: "S-1", lines: [{ units: 5, promisedBy: "2027-08-03" }] }],
    rejected: [],
    warnings: [],
  });
});

test("scx import previews a file, imports it, and fails on one that is rejected", async () => {
  const { url, operator } = await startImportServer();
  const scx = (...args) =>
    runCli(["import", ...args], { SCX_URL: url, SCX_TOKEN: operator.secret });

  const dry = await scx("examples/shipments.xlsx", "--dry-run");
  expect(dry.stdout).toContain("SH-27-1041  360 units at risk");
  expect(dry.stdout).toContain("Would open 4 cases.");

  const real = await scx("examples/shipments.xlsx");
  expect(real).toMatchObject({ code: 0, stderr: "" });
  expect(real.stdout).toMatch(/Promised by +Promised Date/);
  expect(real.stdout).toContain("from 12 rows: 10 new, 0 updated, 0 unchanged. Opened 4 cases.");

  const rejected = await scx(await saved("Ref,Qty\nS-1,5"));
  expect(rejected.code).toBe(1);
  expect(rejected.stderr).toContain('--map "promisedBy=COLUMN"');
});
