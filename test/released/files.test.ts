import { createPrivateKey } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { ControlledClock } from "../../src/demo/clock.ts";
import { unzipBundle } from "../../src/evidence/bundle/zip.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { thisRelease } from "../../src/store/migrate.ts";
import { openTarget } from "../backup/support.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { caller } from "../support/http.ts";
import { ok } from "../support/world.ts";
import { releases } from "./releases.ts";

const caseIds = ["SCX-2026-071", "SCX-2026-072", "SCX-2026-073"];

test("this release has left its fixtures", () => {
  expect(releases.map(({ version }) => version)).toContain(thisRelease.version);
});

// The first release wrote this one too, of orders that were stopped, declined, cancelled and dearer.
test("a first-format bundle verifies whatever became of its orders", async () => {
  const { bytesOf } = releases.find(({ version }) => version === "0.1.0");
  const bundle = await unzipBundle(bytesOf("unbooked-orders.zip"));
  expect(findingsIn(verifyBundle(bundle, []))).toEqual([]);
});

describe.each(releases)("what release $version wrote", ({ bytesOf, jsonOf }) => {
  const { now, fingerprint, email, password, token, signingKey, shipments } = jsonOf("facts.json");

  test.each(caseIds)("its bundle of %s verifies", async (caseId) => {
    const report = verifyBundle(await unzipBundle(bytesOf(`${caseId}.zip`)), [fingerprint]);
    expect([report.verdict, findingsIn(report)]).toEqual(["satisfied", []]);
  });

  test("its backup restores into a workspace that works", async () => {
    const target = await openTarget({ clock: new ControlledClock(now) });
    onTestFinished(target.close);
    const key = signingKey && createPrivateKey(signingKey);
    expect(await target.restore(bytesOf("backup.jsonl.gz"), { key })).toMatchObject({
      signer: fingerprint,
      passedOver: [],
    });

    const { url } = await target.serve();
    const admin = caller(url, { authorization: `Bearer ${token}` });
    await ok(caller(url).post("sign-in", { email, password }));
    expect((await ok(admin.get("shipments"))).total).toBe(shipments);
    for (const { id } of (await ok(admin.get("cases"))).items) await ok(admin.get(`cases/${id}`));
    expect(await ok(admin.get("cases/SCX-2026-071"))).toMatchObject({
      status: "resolved",
      version: 4,
      bookings: [{ status: "booked" }],
    });

    expect(findingsIn(await ok(admin.post("journal/verification", {})))).toEqual([]);
    for (const caseId of caseIds) {
      const bundle = await download({ url, operator: admin }, caseId);
      expect(findingsIn(verifyBundle(bundle, [fingerprint]))).toEqual([]);
    }
  });
});
