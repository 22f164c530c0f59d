import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { ok } from "../support/world.ts";
import { actAs, apiOf, button, expectAccessible, openDemo, openWorkspace } from "./support.ts";

function drop(page, name, content) {
  const file = { name, mimeType: "text/csv", buffer: Buffer.from(content) };
  return page.getByLabel("File to import").setInputFiles(file);
}

const link = (page, name) => page.getByRole("link", { name, exact: true });
const rowOf = (page, text) => page.getByRole("row").filter({ hasText: text });
const figure = (page, label) => page.locator(`dt:text-is("${label}") + dd`).innerText();

async function bookReferenceCase(api) {
  const asked = { optionId: "OPT-071-B", expectedVersion: 3 };
  const { id, digest } = await ok(api.post("cases/SCX-2026-071/proposals", asked));
  const { booking } = await ok(
    api.post(`proposals/${id}/decision`, { decision: "approve", digest }),
  );
  const receipt = async () => (await ok(api.get(`bookings/${booking.id}`))).receipt;
  await expect.poll(receipt, { timeout: 30_000 }).not.toBeNull();
  return (await receipt()).bookingReference;
}

test("a manager follows a booking's money from its invoices to the export", async () => {
  const { page } = await openDemo();
  await link(page, "Finance").click();
  await page.getByText("Nothing has been spent yet").waitFor();
  expect(await link(page, "Import invoices").count()).toBe(0);

  const reference = await bookReferenceCase(await apiOf(page));
  await actAs(page, "Manager");
  await link(page, "Import invoices").click();
  const rows = [`7;${reference};4.510,00`, `=1+1;${reference};ten`, "8;;-110,00", "9;ELSE-1;75,00"];
  await drop(page, "march.csv", ["Rechnung;Buchung;Betrag", ...rows].join("\n"));
  await rowOf(page, "USD 310.00 over").waitFor();
  await rowOf(page, '"ten" in "Betrag" is not an amount').waitFor();
  await expectAccessible(page);
  await button(page, "Import").click();
  await link(page, "Go to the invoices").click();

  await button(rowOf(page, "Credit note"), "Assign").click();
  await page.getByRole("radio", { name: /BKG-071-1/ }).check();
  await expectAccessible(page);
  await button(page.getByRole("dialog"), "Assign").click();
  await rowOf(page, "Credit note").waitFor({ state: "detached" });
  await page.getByLabel("Choose all that are shown").check();
  await expectAccessible(page);
  await button(page, "Dismiss 1 invoice").click();
  await page.getByLabel("Reason").fill("Another team's.");
  await button(page.getByRole("dialog"), "Dismiss").click();
  await page.getByText("No unmatched invoices").waitFor();

  await page.getByRole("tab", { name: "Overview" }).click();
  await page
    .getByRole("img", { name: /Spend by cause/ })
    .locator("svg")
    .waitFor();
  expect(await figure(page, "Spent on expedites")).toContain("USD 4,400.00");
  await button(page, "Show table: Spend by forwarder or carrier").click();
  expect(
    await page.getByRole("table", { name: "Spend by forwarder or carrier" }).innerText(),
  ).toContain("4,400.00");
  await expectAccessible(page);

  await link(page, "1 booking").click();
  await page.reload();
  await rowOf(page, "200.00 over").waitFor();
  expect(await page.getByLabel("State of its invoices").inputValue()).toBe("differs");
  await expectAccessible(page);

  await button(page, "Export CSV").click();
  const saved = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: /Semicolons/ }).click();
  const csv = await readFile(await (await saved).path(), "utf8");
  expect(csv).toMatch(/^\uFEFF"Booking";.*\r\n"BKG-071-1";.*;4400,00;200,00;/);
});

test("history shows who keeps promises, and a sheet of quotes becomes options", async () => {
  const { page } = await openWorkspace();
  await link(page, "On time").click();
  await page.getByText("Nothing has come due yet").waitFor();

  await link(page, "Import").click();
  const shipments = [
    "reference,mode,destination,units,promisedBy,deliveredAt,eta",
    "H-1,Air,Lagos,5,2024-01-10,2024-01-10,",
    "H-2,Air,Lagos,5,2024-03-10,2024-03-14,",
    "H-3,Ocean,Tema,5,2024-03-10,2024-03-09,",
    "S-1,Ocean,Tema,40,2099-03-10,,2099-03-20",
  ];
  await drop(page, "history.csv", shipments.join("\n"));
  await button(page, "Import").click();
  await page.getByText("Imported", { exact: true }).first().waitFor();

  await link(page, "On time").click();
  await page
    .getByRole("img", { name: /On time by mode/ })
    .locator("svg")
    .waitFor();
  expect(await figure(page, "On time")).toBe("66.7%");
  await expectAccessible(page);
  await page.getByLabel("First month").selectOption("2024-03");
  await page.getByRole("radiogroup", { name: "Group by" }).getByText("Lane").click();
  await page.reload();
  await rowOf(page, "To Lagos").waitFor();
  expect(await rowOf(page, "To Lagos").getByRole("cell").allInnerTexts()).toEqual([
    "To Lagos",
    "0.0%",
    "1",
    "1",
    "4.0",
  ]);

  await link(page, "Import").click();
  await link(page, "Import quotes").click();
  await page.getByRole("heading", { name: "Import quotes" }).waitFor();
  await drop(page, "offers.csv", "Job,Mode,ETA,Rate per unit\nS-1,Air,02/03/2099,12.50");
  await page.getByLabel("Shipment or case").selectOption("Job");
  await page.getByRole("radio", { name: /Day first/ }).check();
  await rowOf(page, "USD 500.00").waitFor();
  await expectAccessible(page);
  await button(page, "Import").click();
  await page.getByRole("heading", { name: "Imported" }).waitFor();
  await rowOf(page, "USD 500.00").getByRole("link").click();
  await page
    .getByText(/OPT-\d+-A/)
    .first()
    .waitFor();
});
