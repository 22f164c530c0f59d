import { expect, test } from "vitest";
import { button, expectAccessible, openWorkspace } from "./support.ts";

const usd = (amount) => ({ amount, currency: "USD" });

async function openPolicy() {
  const workspace = await openWorkspace();
  await workspace.page.getByRole("link", { name: "Policy" }).click();
  return { ...workspace, stored: async () => (await workspace.admin.get("policy")).body };
}

test("an admin enacts a new version, and the history says what changed", async () => {
  const { page, stored } = await openPolicy();
  await button(page, "Change the policy").click();
  await page.getByLabel("Operator limit", { exact: false }).first().fill("12,000");
  await page.getByLabel("Monthly budget").fill("50000");
  await page.getByLabel("Price tolerance").fill("2.5");
  await page.getByRole("switch").uncheck({ force: true });
  await button(page, "Add a rate").click();
  await page.getByLabel("Foreign currency").selectOption("EUR");
  await page.getByRole("textbox", { name: "Rate of EUR" }).fill("1.08");
  await page.getByLabel("Hours that it is valid").fill("48");
  await page.getByLabel("Confidence").fill("75");
  await button(page, "Save as version 2").click();
  await page.getByText("The operator limit cannot be above the absolute cap.").waitFor();
  await expectAccessible(page);

  await page.getByLabel("Operator limit").first().fill("2,500.50");
  await button(page, "Save as version 2").click();
  const newest = page.getByRole("row", { name: /by First admin/ });
  const history = await newest.innerText();
  expect(history).toContain("Operator limit: USD 5,000.00 → USD 2,500.50");
  expect(history).toContain("1 EUR: no rate → 1.08 USD");
  expect(history).not.toContain("Absolute cap");
  expect(await stored()).toMatchObject({
    version: 2,
    operatorLimit: usd("2500.50"),
    absoluteCap: usd("10000.00"),
    monthlyBudget: usd("50000.00"),
    twoPersonRule: false,
    exchangeRates: { EUR: "1.08" },
    costTolerancePercent: 2.5,
    defaultQuoteValidityHours: 48,
    defaultConfidence: 0.75,
  });
  await expectAccessible(page);
});

test("a form that was opened before another admin's change does not overwrite it", async () => {
  const { page, admin, stored } = await openPolicy();
  await button(page, "Change the policy").click();
  await page.getByLabel("Monthly budget").fill("1");

  const { version, ...terms } = await stored();
  await admin.put("policy", { ...terms, absoluteCap: usd("8000"), expectedVersion: version });
  await page.getByText("Version 2", { exact: true }).waitFor();
  await button(page, "Save as version 2").click();
  await page.getByText("Somebody has changed the policy").waitFor();
  expect(await stored()).toMatchObject({ absoluteCap: usd("8000.00"), monthlyBudget: null });
});

test("sending is paused and resumed", async () => {
  const { page, admin } = await openPolicy();
  const isPaused = async () => (await admin.get("workspace")).body.sendingPaused;
  const banner = page.getByText("Sending is paused.");

  await button(page, "Pause sending").click();
  await page.getByLabel("Reason").fill("The TMS is being upgraded.");
  await button(page, "Pause").click();
  await banner.waitFor();
  expect(await isPaused()).toBe(true);
  await expectAccessible(page);

  await button(page, "Resume sending").click();
  await button(page, "Resume").click();
  await banner.waitFor({ state: "detached" });
  expect(await isPaused()).toBe(false);
});
