import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startTerminal49 } from "../carriers/doubles/trackers.ts";
import { iftsta, trackingMessage } from "../support/tracking-messages.ts";
import { postWebhook, secret } from "../tracking/support.ts";
import { button, expectAccessible, openWorkspace } from "./support.ts";

test("an uploaded event waits in the inbox, and opens a case once its shipment is added", async () => {
  const { page, url, admin } = await openWorkspace();
  const buffer = trackingMessage("x12-214", "customsHold", { reference: "S-77" });
  await page.goto(`${url}/imports`);
  await page
    .getByLabel("File to import")
    .setInputFiles({ name: "214.edi", mimeType: "text/plain", buffer });
  await page.getByText("Events (x12-214)").waitFor();
  await button(page, "Import").click();
  await page.getByRole("region", { name: "Imported" }).getByRole("link", { name: "1" }).click();
  await page.getByText("No shipment yet").waitFor();
  await expectAccessible(page);

  const lines = [{ units: 5, promisedBy: "2099-01-01" }];
  const { openCaseId } = (await admin.post("shipments", { reference: "S-77", lines })).body;
  await page.getByText("No event is waiting").waitFor();

  await page.goto(`${url}/cases/${openCaseId}`);
  const tracking = page.getByRole("region", { name: "Tracking" });
  await expect.poll(() => tracking.innerText()).toMatch(/customs hold/i);
  await expectAccessible(page);
});

test("a tracker's refusal shows on the shipment, and a carrier's own code gets a meaning", async () => {
  const terminal49 = await startTerminal49(() => new Date().toISOString());
  const folder = await mkdtemp(join(tmpdir(), "scx-config-"));
  onTestFinished(() => terminal49.close().then(() => rm(folder, { recursive: true })));
  const tracking = {
    webhooks: { hmac: { type: "hmac", secret } },
    trackers: { Terminal49: terminal49.settings },
  };
  await writeFile(join(folder, "scx.json"), JSON.stringify({ tracking }));
  const { page, url, admin } = await openWorkspace({ SCX_CONFIG: join(folder, "scx.json") });

  await admin.post("shipments", {
    reference: "S-78",
    identifiers: [{ type: "bill_of_lading", value: "TBC" }],
    lines: [{ units: 5, promisedBy: "2099-01-01" }],
  });
  const status = ["STS+1+Z9", "DTM+334:202601050900:203", "FTX+AAI+++Kept for inspection"];
  await postWebhook(url, "hmac", iftsta(["CNI+1+S-78", ...status], "2026-01-05T10:00:00Z"));

  await page.goto(`${url}/inbox`);
  await button(page, "Say what they mean").click();
  await page.getByRole("row", { name: /BLUEWATER.*Status Z9/ }).waitFor();
  await button(page, "Give a meaning").click();
  await page.getByLabel("It means").selectOption("Held by customs");
  await expectAccessible(page);
  await button(page, "Save").click();
  await page.getByRole("cell", { name: "Held by customs" }).waitFor();

  const { openCaseId } = (await admin.get("shipments/S-78")).body;
  await page.goto(`${url}/cases/${openCaseId}`);
  const section = page.getByRole("region", { name: "Tracking" });
  await section.getByText("Terminal49 is not following bill of lading TBC").waitFor();
  expect(await section.innerText()).toMatch(/It is too short[\s\S]*customs hold/i);
});
