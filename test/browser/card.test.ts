import { expect, test } from "vitest";
import { ok, usd } from "../support/world.ts";
import { actAs, apiOf, button, expectAccessible, openDemo } from "./support.ts";

test("a blocked quote is asked for, allowed, read on a phone, approved, and not cancelled", async () => {
  const { page, url } = await openDemo();
  let api = await apiOf(page);
  const latenessCost = { basis: "per_unit", amount: usd(100) };
  const goods = { item: "Hydraulic pumps", customer: "Acme Works", purchaseOrder: "PO-7" };
  const lines = [{ units: 240, promisedBy: "2026-03-20", latenessCost, ...goods }];
  const shipment = { reference: "S-9", origin: "Ningbo", destination: "Leeds", eta: "2026-03-30" };
  const { openCaseId: id } = await ok(api.post("shipments", { ...shipment, lines }));
  const terms = { connector: "manual", mode: "air", eta: "2026-03-17", unitsProtected: 240 };
  const quote = (fields) => ok(api.post(`cases/${id}/options`, { ...terms, ...fields }));
  await quote({ provider: "Nordluft", cost: { amount: "10000.00", currency: "CHF" } });
  await quote({ provider: "Slowboat", mode: "ocean", eta: "2026-03-26", cost: usd(900) });

  await page.reload();
  const row = page.getByRole("row", { name: new RegExp(id) });
  expect(await row.innerText()).toMatch(/Blocked by the policy.*in CHF, with no exchange rate/s);
  await row.getByRole("link", { name: id }).click();
  await button(page, "Ask an admin to add a rate for CHF").waitFor();
  await button(page, "Ask an admin to add a rate for CHF").click();
  await page.getByRole("heading", { name: /to add a rate for CHF, or say no/ }).waitFor();

  const other = await ok(api.get("cases/SCX-2026-071"));
  const choice = { optionId: "OPT-071-B", expectedVersion: other.version };
  await ok(api.post("cases/SCX-2026-071/proposals", choice));
  await actAs(page, "Admin");
  api = await apiOf(page);
  await button(page, "Add a rate for CHF").click();
  await button(page, "Add a rate").click();
  await page.getByLabel("Foreign currency").last().selectOption("CHF");
  await page.getByRole("textbox", { name: "Rate of CHF" }).fill("1.2");
  await page.getByLabel("Operator limit").first().fill("4000");
  await page.getByText("It voids 1 waiting card (SCX-2026-071).").waitFor();
  await page.getByLabel("Operator limit").first().fill("5000");
  await page.getByText("It voids no waiting card").waitFor();
  await page.getByRole("button", { name: /^Save/ }).click();
  await page.getByRole("heading", { name: "Demo admin to raise the cap, or say no" }).waitFor();
  await button(page, "Raise the cap").click();
  await page.getByText("It needs the cap at USD 12,000.00.").waitFor();
  await page.getByLabel("Absolute cap").first().fill("12000");
  await page.getByRole("button", { name: /^Save/ }).click();
  await button(page, "Propose CHF 10,000.00").waitFor();

  await page.goto(`${url}/account`);
  await button(page, "Deputy and days away").click();
  const { items } = await ok(api.get("colleagues"));
  const deputy = items.find(({ role }) => role === "manager");
  await page.getByRole("combobox", { name: "Deputy" }).selectOption(deputy.id);
  await page.getByLabel("Away until").fill("2026-03-31");
  await button(page.getByRole("dialog"), "Save").click();
  await page.getByText(`${deputy.name} has your work.`).waitFor();

  await page.goto(`${url}/cases/${id}`);
  await button(page, "Propose CHF 10,000.00").click();
  const card = page.getByRole("article", { name: /^Card / });
  await card.waitFor();
  await actAs(page, "Manager");
  api = await apiOf(page);
  const approve = button(page, "Approve CHF 10,000.00");
  await approve.waitFor();
  await page.setViewportSize({ width: 390, height: 844 });
  expect(await card.innerText()).toMatch(
    /Acme Works.*240 × Hydraulic pumps.*10 days late.*USD 24,000\.00.*CHF 10,000\.00.*USD 12,000\.00.*17 Mar 2026.*Slowboat.*It misses the promise/s,
  );
  const box = await approve.boundingBox();
  expect(box.y + box.height).toBeLessThanOrEqual(844);
  await page.setViewportSize({ width: 1280, height: 800 });
  await expectAccessible(page);
  await approve.click();

  await button(page, "Take it, and see what to order").click();
  await page.getByText("Somebody has taken it to phone through.").waitFor();
  const [booking] = (await ok(api.get(`cases/${id}`))).bookings;
  await ok(
    api.post(`bookings/${booking.id}/answer`, { answer: "confirmed", bookingReference: "NL-77" }),
  );
  const path = `bookings/${booking.id}/cancellation-proposals`;
  const cancellation = await ok(api.post(path, { reason: "The customer can wait." }));
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${url}/proposals/${cancellation.id}`);
  await button(page, "Approve the cancellation").waitFor();
  expect(await card.innerText()).toMatch(
    /Cancel booking NL-77.*If it is cancelled\s+10 days late/s,
  );
  await button(page, "Do not cancel").click();
  await button(page.getByRole("dialog"), "Do not cancel").click();
  await page.getByText("This cancellation was turned down. The booking stands.").waitFor();
});
