import { expect, test } from "vitest";
import { rates } from "../free-time/support.ts";
import { ok } from "../support/world.ts";
import { addLateShipment, day, region } from "./mail-support.ts";
import { button, expectAccessible, openWorkspace } from "./support.ts";

test("a hold is taken from the queue, asked about, answered and released", async () => {
  const { page, admin } = await openWorkspace();
  const quoted = await addLateShipment(admin, { reference: "S-QUOTED" });
  const quote = { connector: "manual", provider: "Northwind Air", mode: "air", eta: day(5) };
  const terms = { unitsProtected: 240, cost: { amount: "4200", currency: "USD" } };
  await ok(admin.post(`cases/${quoted}/options`, { ...quote, ...terms, expiresAt: day(1) }));
  await addLateShipment(admin, { reference: "S-LATE" });
  const lines = [{ units: 9, promisedBy: day(-40) }];
  await addLateShipment(admin, { reference: "S-STALE", eta: day(-41), lines });
  const identifiers = [{ type: "container", value: "TSTU1234567" }];
  const containers = [{ number: "TSTU1234567", lastFreeDay: day(2) }];
  const tariffs = [{ demurrage: rates(5, [1, 150]) }];
  await ok(admin.put("tariffs", { expectedVersion: 0, tariffs }));
  await addLateShipment(admin, { eta: day(3), identifiers, containers, timeZone: "UTC" });
  const { caseId } = await ok(admin.post("shipments/S-1/reports", { exception: "customs_hold" }));

  const top = page.locator("tbody tr").first();
  await top.getByText("Ask the broker what is missing").waitFor();
  await top.getByText(/^Free time ends .*, then USD 150.00 a day$/).waitFor();
  await expectAccessible(page);
  await top.getByRole("button", { name: /^Take it/ }).click();
  await top.getByRole("cell", { name: /^Due .* First admin$/ }).waitFor();
  await top.getByRole("link", { name: caseId }).click();

  const step = region(page, "Next step");
  const expectStep = (name) => step.getByRole("heading", { name }).waitFor();
  const dialog = page.getByRole("dialog");
  await button(page, "Ask for quotes anyway").waitFor();
  await button(step, "Say what is missing").click();
  await dialog.getByLabel("Commercial invoice").check();
  await button(dialog, "Save").click();
  await expectStep("Ask the supplier for the commercial invoice");

  await button(step, "Write to the supplier").click();
  await dialog.getByLabel("Their e-mail address").fill("export@supplier.example");
  const file = { name: "notice.pdf", mimeType: "application/pdf", buffer: Buffer.from("%PDF") };
  await dialog.locator("input[type=file]").setInputFiles(file);
  await dialog.getByRole("checkbox", { name: "notice.pdf", checked: true }).waitFor();
  await expectAccessible(page);
  await button(dialog, "Send it myself").click();
  await button(step, "Save as .eml").waitFor();
  await button(step, "I have sent it").click();

  await expectStep("Wait for the supplier's answer");
  await button(step, "Change when it is due").click();
  await dialog.getByLabel("Chase them at").fill(`${day(6)}T09:00`);
  await button(dialog, "Save").click();
  await step
    .getByText(/^Chase in \d days/)
    .first()
    .waitFor();

  await button(step, "Add their answer").click();
  await dialog.getByLabel("Paste their message").fill("Sent to the broker. <b>Released</b> now.");
  await button(dialog, "Read it").click();
  await step.getByText("<b>Released</b>").waitFor();
  await expectAccessible(page);
  await button(step, "I have read it").click();

  await expectStep("Record that it is released");
  await button(step, "Record the release").click();
  await button(dialog, "Record it").click();
  await expectStep("Get the container picked up");
  await button(step, "Record the pick-up").click();
  await button(dialog, "Save").click();
  await page.getByText("Closed: picked up").first().waitFor();
  const { sent } = await ok(admin.get(`cases/${caseId}/mail`));
  expect(sent).toMatchObject([{ party: "supplier", attachments: [{ fileName: "notice.pdf" }] }]);
});
