import { expect, test } from "vitest";
import { rates } from "../free-time/support.ts";
import { ok } from "../support/world.ts";
import { addLateShipment, day, region } from "./mail-support.ts";
import { button, expectAccessible, openWorkspace } from "./support.ts";

test("a demurrage invoice is entered, checked, disputed from the queue and credited", async () => {
  const { page, admin, url } = await openWorkspace();
  const dialog = page.getByRole("dialog");
  const tariffs = [{ carrier: "Bluewater", demurrage: rates(5, [1, 150], [4, 275]) }];
  await ok(admin.put("tariffs", { expectedVersion: 0, tariffs }));
  await addLateShipment(admin, {
    ...{ carrier: "Bluewater Line", eta: day(-20), deliveredAt: day(-19) },
    containers: [{ number: "TSTU1234565", dischargedAt: day(-30), pickedUpAt: day(-20) }],
  });

  await page.goto(`${url}/shipments/S-1`);
  await button(page, "Enter an invoice").click();
  await dialog.getByLabel("Invoice number").fill("BW-4471");
  await dialog.getByLabel("Amount").fill("1,825");
  await dialog.getByLabel("First day billed").fill(day(-26));
  await dialog.getByLabel("Last day billed").fill(day(-19));
  const pdf = { name: "4471.pdf", mimeType: "application/pdf", buffer: Buffer.from("%PDF-1.7") };
  await dialog.locator("input[type=file]").setInputFiles(pdf);
  await button(dialog, "Save and check").click();

  const invoice = page.getByRole("article", { name: "Invoice BW-4471" });
  await invoice.getByText(/It bills 2 days .* inside free time/).waitFor();
  await button(invoice, "Dispute").click();
  expect(await dialog.getByLabel("Amount in dispute").inputValue()).toBe("825.00");
  await button(dialog, "Draft the letter").click();
  await dialog.getByRole("checkbox", { name: "evidence-BW4471.xlsx", checked: true }).waitFor();
  await dialog.getByRole("checkbox", { name: "invoice-BW4471.pdf", checked: true }).waitFor();
  await button(dialog, "Close").click();

  await page.getByRole("link", { name: "Queue" }).click();
  const row = page.locator("tbody tr").first();
  await row.getByText("Send the dispute to the carrier").waitFor();
  await row.getByRole("link", { name: /^SCX/ }).click();
  const step = region(page, "Next step");
  await invoice.getByText("In dispute").waitFor();
  await expectAccessible(page);
  await button(invoice, "Record the outcome").click();
  await button(dialog, "Save").click();
  await step.getByText("Wait for the credit note").waitFor();

  await button(invoice, "Enter a credit note").click();
  await dialog.getByLabel("Credit note number").fill("CN-12");
  await dialog.getByLabel("Amount").fill("825");
  await button(dialog, "Save").click();
  await page.getByText("Closed: invoice only").waitFor();
  expect((await ok(admin.get("cases?needsAttention=true"))).items).toEqual([]);
});
