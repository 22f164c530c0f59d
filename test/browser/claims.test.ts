import { expect, test } from "vitest";
import { photo } from "../claims/support.ts";
import { startMailServer } from "../notify/receivers.ts";
import { ok } from "../support/world.ts";
import { addLateShipment, day, region } from "./mail-support.ts";
import { button, configFile, expectAccessible, openWorkspace } from "./support.ts";

test("a damaged delivery keeps its case, shows its deadline, and its notice is sent from the case", async () => {
  const server = await startMailServer();
  const SCX_CONFIG = await configFile({
    notifications: { channels: { mail: server.asChannel() } },
  });
  const { page, admin } = await openWorkspace({ SCX_CONFIG }, { timezoneId: "UTC" });
  await addLateShipment(admin, { reference: "S-LATE" });
  const carriage = { mode: "Ocean", carrier: "Bluewater Line", timeZone: "UTC" };
  await addLateShipment(admin, { ...carriage, eta: day(1), cargo: { weightKg: 1200 } });
  const report = { exception: "damage", unitsAffected: 24 };
  const { caseId } = await ok(admin.post("shipments/S-1/reports", report));
  await ok(admin.post("shipments/S-1/ending", { outcome: "delivered", deliveredAt: day(-1) }));

  const top = page.locator("tbody tr").first();
  await top.getByText(/^Time for the notice ends in /).waitFor();
  await top.getByText("Send the notice of damage to Bluewater Line").waitFor();
  await top.getByRole("link", { name: caseId }).click();

  const [step, claim] = [region(page, "Next step"), region(page, "Claim for damage")];
  const dialog = page.getByRole("dialog");
  const asShown = { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" } as const;
  await claim.getByText(new Date(day(2)).toLocaleDateString("en-GB", asShown)).waitFor();
  await claim.getByText("Notice: Hague-Visby Rules, Art. III(6)").waitFor();
  await claim.getByText("At least 240.00 SDR").waitFor();
  await claim.getByText("This is guidance, not legal advice.").waitFor();

  await button(step, "Say what happened").click();
  await dialog.getByLabel("What was found").fill("Four crates are crushed and wet.");
  await dialog.getByLabel("Packages affected").fill("4");
  await button(dialog, "Save").click();
  await claim.getByText("2,666.68 SDR", { exact: true }).waitFor();
  const file = { name: "crates.png", mimeType: "image/png", buffer: photo };
  await region(page, "Documents").locator("input[type=file]").setInputFiles(file);
  const shown = page.getByRole("img", { name: "Photo: crates.png" });
  await shown.scrollIntoViewIfNeeded();
  await expect.poll(() => shown.evaluate((image) => image.naturalWidth)).toBe(1);
  await expectAccessible(page);

  await button(step, "Write the notice").click();
  await dialog.getByLabel("Their e-mail address").fill("claims@bluewater.example");
  const message = dialog.getByLabel("Message");
  await message.fill(`${await message.inputValue()}\nThe crates are at door 4.`);
  await button(dialog, "Send").click();
  await step.getByRole("heading", { name: "Say how much you claim for the damage" }).waitFor();
  expect(server.mails).toMatchObject([
    { deliveredTo: ["claims@bluewater.example"], subject: `Notice of damage: S-1 [${caseId}]` },
  ]);
  const [{ text, attachments }] = server.mails;
  expect(text).toMatch(/hold you responsible.*crushed and wet.*at door 4/s);
  expect(attachments.map((it) => [it.filename, Buffer.from(it.content)])).toEqual([
    ["crates.png", photo],
  ]);

  await page.getByRole("link", { name: "Policy" }).first().click();
  await button(page, "Enter the SDR's rate").click();
  await dialog.getByLabel("One SDR is worth").fill("1,25");
  await button(dialog, "Save").click();
  await page.getByText(/^1 SDR was USD 1.25 on/).waitFor();
  await button(page, "Add a contract").click();
  await dialog.getByRole("textbox", { name: "Carrier" }).fill("Bluewater Line");
  await dialog.getByLabel("Time bar, in months").fill("18");
  await button(dialog, "Save").click();
  await page.getByRole("cell", { name: "18 months" }).waitFor();
  await page.goBack();
  await claim.getByText("USD 3,333.35").waitFor();
  await claim.getByText("Time bar: Your contract with Bluewater Line").waitFor();

  await button(step, "Enter the amount").click();
  await dialog.getByLabel("Amount").fill("3,000.00");
  await button(dialog, "Save").click();
  await button(claim, "Record a payment").click();
  await dialog.getByLabel("Amount").fill("2500");
  await dialog.getByLabel("Currency").selectOption("EUR");
  await dialog.getByLabel("What it came to in USD").fill("270");
  await button(dialog, "Save").click();
  await button(claim, "Correct the payment of EUR 2,500.00").click();
  await dialog.getByLabel("What it came to in USD").fill("2700");
  await dialog.getByLabel("What was wrong").fill("A zero was missing.");
  await button(dialog, "Save").click();
  await claim.getByText(/Corrected by First admin.*A zero was missing/).waitFor();
  await button(claim, "Close the claim").click();
  await dialog.getByRole("radio", { name: "Settled for USD 2,700.00", checked: true }).waitFor();
  await button(dialog, "Close the claim").click();
  await page.getByText("Closed: claim settled").waitFor();

  await button(page, "Report damage or loss").click();
  await dialog.getByLabel("Exception").selectOption("Shortage");
  await button(dialog, "Report").click();
  await step
    .getByRole("heading", { name: "Send the notice of shortage to Bluewater Line" })
    .waitFor();
});
