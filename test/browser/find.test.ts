import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { button, expectAccessible, openWorkspace } from "./support.ts";

const year = new Date().getFullYear() + 1;

test("a coordinator finds, sorts, keeps a view, exports, and keeps their place", async () => {
  const { page, admin } = await openWorkspace();
  const goods = ["Hydraulic pumps for the Rotterdam assembly line", "Bolts", "Valves", "Cable"];
  for (const [at, item] of goods.entries()) {
    const line = { item, purchaseOrder: `450008812${at}`, customer: "Müller Maschinenbau GmbH" };
    const latenessCost = { basis: "fixed", amount: { amount: `${4 - at}25000`, currency: "USD" } };
    await admin.post("shipments", {
      ...{ reference: `SH-104${at}`, origin: "Ningbo, CN", destination: "Rotterdam, NL" },
      identifiers: [{ type: "container", value: `MSKU 90703${at}-3` }],
      eta: `${year}-07-1${at}`,
      lines: [{ ...line, latenessCost, units: 1200, promisedBy: `${year}-07-03` }],
    });
  }
  const rows = page.locator("tbody tr");
  const order = async () =>
    (await rows.allInnerTexts()).map((row) => /SH-104(\d)/.exec(row)?.[1]).join("");
  const focusedRow = () =>
    page.evaluate(() => document.activeElement?.closest("tr")?.textContent ?? "");
  const expectOn = (reference) => expect.poll(focusedRow, { timeout: 10_000 }).toContain(reference);
  const overflow = () =>
    page.evaluate(() => {
      const cells = [...document.querySelectorAll("th, td")];
      const cut = cells.filter(
        (cell) =>
          cell.scrollWidth > cell.clientWidth + 1 ||
          cell.getBoundingClientRect().right > innerWidth,
      );
      return cut.map((cell) => cell.textContent);
    });

  await page.reload();
  await expect.poll(order, { timeout: 10_000 }).toBe("0123");
  expect(await rows.first().innerText()).toMatch(/Hydraulic.*PO 4500088120.*7 days late/s);
  expect(await overflow()).toEqual([]);

  // The keyboard's place outlives a visit to a case, and the row itself.
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await button(page, "Assign").waitFor();
  await page.keyboard.press("u");
  await expectOn("SH-1041");
  await page.keyboard.press("x");
  await button(page, "Snooze").click();
  await page.getByRole("menuitem", { name: "For an hour" }).click();
  await expectOn("SH-1042");
  await rows
    .last()
    .getByRole("button", { name: /^Take it/ })
    .click();
  await rows.last().getByText("First admin").last().waitFor();
  await expectOn("SH-1043");

  await button(page, "Days late").click();
  await expect.poll(order, { timeout: 10_000 }).toBe("320");
  await button(page, "My views").click();
  await page.getByRole("menuitem", { name: "Save this view…" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Latest first");
  await button(page, "Save").click();
  await button(page, "Latest first").waitFor();
  await page.getByRole("link", { name: "Queue", exact: true }).click();
  await button(page, "My views").click();
  await page.getByRole("menuitem", { name: "Latest first" }).click();
  await expect.poll(order, { timeout: 10_000 }).toBe("320");

  await button(page, "Export CSV").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: /^Commas/ }).click(),
  ]);
  const file = await readFile(await download.path(), "utf8");
  expect(file.match(/SH-104\d/g)).toEqual(["SH-1043", "SH-1042", "SH-1040"]);

  await page.getByRole("link", { name: "Audit", exact: true }).click();
  await page.getByText("First admin took the case for SH-1043.").waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("ku9070");
  await page.getByRole("option", { name: /SH-1042.*Container MSKU 907032-3/ }).waitFor();
  await page.keyboard.press("ArrowDown");
  await expectAccessible(page);
  await page.keyboard.type("32");
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/cases\//);
  await page.getByText("SH-1042").first().waitFor();

  await page.keyboard.press("/");
  await page.keyboard.type("muller");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Shipments" }).waitFor();
  await expect.poll(order, { timeout: 10_000 }).toBe("0123");
  expect(await overflow()).toEqual([]);

  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(overflow).toEqual([]);
  await button(page, "Find").click();
  await page.keyboard.type("valv");
  await page.getByRole("option", { name: /SH-1042/ }).click();
  await page.getByRole("main").getByRole("link", { name: "Queue" }).click();
  await expect.poll(order, { timeout: 10_000 }).toBe("320");
  expect(await rows.first().innerText()).toContain("10 days late · PO 4500088123 · Cable");
  expect(await overflow()).toEqual([]);
});
