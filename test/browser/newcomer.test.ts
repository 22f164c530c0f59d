import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { password } from "../support/http.ts";
import { apiOf, button, expectAccessible, openPage, startScx } from "./support.ts";

const exampleYear = 2027;
const nextYear = new Date().getFullYear() + 1;

test("a newcomer gets from the server's first link to a receipt", async () => {
  const [{ link }, page] = await Promise.all([startScx(["serve"]), openPage()]);
  const go = (name) => page.getByRole("link", { name, exact: true }).click();

  await page.goto(link);
  await page.getByRole("heading", { name: "Create the first admin" }).waitFor();
  await expectAccessible(page);
  await page.getByLabel("Your name").fill("First admin");
  await page.getByLabel("E-mail").fill("admin@example.com");
  await page.getByLabel("New password").fill(password);
  await page.getByLabel("Repeat it").fill(`${password}?`);
  await button(page, "Create the admin").click();
  await page.getByText("The two are not the same.").waitFor();
  await page.getByLabel("Repeat it").fill(password);
  await button(page, "Create the admin").click();
  await page.getByRole("heading", { name: "Queue" }).waitFor();

  await go("Import");
  await page.getByText("Nothing has been imported yet.").waitFor();
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), go("CSV")]);
  const example = await readFile(await download.path(), "utf8");
  expect(example).toBe(await readFile("examples/shipments.csv", "utf8"));

  // The server is on the real clock, so the example's promises are kept in the future.
  const buffer = Buffer.from(example.replaceAll(`${exampleYear}-`, `${nextYear}-`));
  const file = { name: download.suggestedFilename(), mimeType: "text/csv", buffer };
  await page.getByLabel("File to import").setInputFiles(file);
  const cases = page.getByRole("table", { name: "Cases that would open" });
  expect(await cases.locator("tbody td:first-child").first().innerText()).toBe("SH-27-1041");
  expect(await cases.locator("tbody tr").count()).toBe(4);
  expect(await page.getByLabel("Promised by").inputValue()).toBe("Promised Date");
  const api = await apiOf(page);
  expect((await api.get("shipments")).body.total).toBe(0);
  await expectAccessible(page);

  await button(page, "Import").click();
  const outcome = page.getByRole("region", { name: "Imported" });
  expect(await outcome.innerText()).toMatch(/New shipments\s+10\s.*Cases opened\s+4\s/s);
  await expectAccessible(page);

  await go("Go to the queue");
  await page.getByRole("row", { name: "SH-27-1041" }).getByRole("link").first().click();
  await button(page, "Enter a quote").first().click();
  await page.getByLabel("Provider").fill("Condor Air Cargo");
  await page.getByLabel("Extra cost").fill("4,200");
  await page.getByLabel("Arrives on").fill(`${nextYear}-09-10`);
  await button(page, "Add the quote").click();
  await button(page, "Propose").click();
  await button(page, "Approve USD 4,200.00").click();

  await button(page, "Take it, and see what to order").click();
  await page.getByText("360 units of SH-27-1041 by air").first().waitFor();
  await button(page, "Record the carrier's answer").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("radio").first().check();
  await dialog.getByLabel("The carrier's booking reference").fill("CAC-77120");
  await dialog.locator("[type=submit]").click();
  await page.getByText(/^rcpt_[0-9a-f]{20}$/).waitFor();
  expect(await page.getByRole("group", { name: "Receipt" }).innerText()).toContain("CAC-77120");
  expect((await api.get("cases?status=resolved")).body.items).toMatchObject([
    { shipmentReference: "SH-27-1041" },
  ]);

  await page.goto(link);
  await page.getByText("This link has been used.").waitFor();
});
