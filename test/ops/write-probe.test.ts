import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { writeProbe } from "../../src/desk/health/probes.ts";
import { openTestStore } from "../support/store.ts";

test("health says so while a write hangs, and no longer", async () => {
  const { db, close } = await openTestStore();
  onTestFinished(close);
  const trouble = writeProbe();
  const holder = await db.startTransaction().execute();
  await sql`lock table write_probe`.execute(holder);
  expect(await trouble(db)).toMatchObject({ code: "writes_hang" });
  await holder.rollback().execute();
  await expect.poll(() => trouble(db)).toBeNull();
});
