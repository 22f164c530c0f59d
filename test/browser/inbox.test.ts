import { expect, test } from "vitest";
import { trackingMessage } from "../support/tracking-messages.ts";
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
