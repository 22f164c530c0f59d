import { expect, test } from "vitest";
import { ok } from "../support/world.ts";
import { apiOf, button, expectAccessible, openDemo } from "./support.ts";

test("answers show in the queue and on the record, and the directory can be edited", async () => {
  const { page } = await openDemo();
  const api = await apiOf(page);
  const directory = async () => (await ok(api.get("forwarders"))).items;
  const forwarderIds = (await directory()).map(({ id }) => id);
  await ok(api.post("cases/SCX-2026-071/quote-requests", { forwarderIds }));
  await page.getByText("3 replies to read").waitFor();
  await page.getByText("Asked 4, 3 answered").waitFor();

  await page.getByRole("link", { name: "Forwarders" }).click();
  await page.getByRole("row", { name: /Luftfracht.*1 of 1 request/ }).waitFor();
  await button(page, "Add a forwarder").click();
  await page.getByLabel("Company").fill("Northwind Air");
  await page.getByLabel("E-mail").fill("quotes@northwind.example");
  await button(page, "Add a lane").click();
  await button(page, "Add a lane").click();
  await page.getByLabel("Lane 1, from").pressSequentially("Shanghai");
  await button(page, "Add it").click();

  const row = page.getByRole("row", { name: /Northwind Air/ });
  await button(row, "Edit").click();
  await page.getByLabel("E-mail").fill("rates@northwind.example");
  await button(page, "Save").click();
  await button(row, "Stop asking").click();
  await row.getByText("No longer asked").waitFor();
  const [saved] = await directory();
  expect(saved).toMatchObject({ email: "rates@northwind.example", isRetired: true });
  expect(saved.lanes).toEqual([{ from: "Shanghai" }]);
  await expectAccessible(page);
});
