import { readFile } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { sum } from "../../src/domain/lists.ts";
import { ok, usd } from "../support/world.ts";
import { apiOf, button, expectAccessible, openDemo } from "./support.ts";

const link = (page, name) => page.getByRole("link", { name, exact: true });
const figure = async (page, label) =>
  (await page.locator(`dt:text-is("${label}") + dd`).innerText()).split("\n")[0];

test("the demo loads a day's work, and its costs are followed to the case", {
  timeout: 600_000,
}, async () => {
  const { page } = await openDemo();
  const api = await apiOf(page);
  const dialog = page.getByRole("dialog");
  await ok(api.post("demo/clock", { advanceSeconds: 3 * 86_400 }));
  await button(page, "Load a real day's work").click();
  await ok(api.put("demo/busy-day"));
  await page.getByRole("link", { name: "SYNTHETIC STAR 042E" }).waitFor();
  expect(await button(page, "Load a real day's work").count()).toBe(0);

  const { items, total } = await ok(api.get("cases?status=detected"));
  expect([total, items[0].nextStep.title, items[0].freeTime.daysLeft]).toEqual([
    200,
    "Ask the supplier for the packing list",
    2,
  ]);
  expect((await ok(api.get("cases?shipment=SYN-69002"))).items[0].nextStep.kind).toBe(
    "send_notice",
  );

  const incident = "SYNTHETIC STAR 042E";
  const forwarderIds = (await ok(api.get("forwarders"))).items.map(({ id }) => id);
  await ok(api.post("incident/quote-requests", { incident, forwarderIds }));

  await link(page, "Finance").click();
  await page.getByRole("tab", { name: "Whole cost" }).click();
  await page
    .getByRole("img", { name: /Whole cost by month/ })
    .locator("svg")
    .first()
    .waitFor();
  expect(await figure(page, "Expedites")).toBe("USD 27,900.00");
  expect(await figure(page, "Less recovered")).toBe("USD 4,400.00");
  expect(await figure(page, "Came late")).toBe("2 expedites");
  const whole = await figure(page, "Whole cost");
  await page.getByLabel("Group by").selectOption("Supplier");
  await page.getByText("Month on month").click();
  await link(page, "Example Castings").waitFor();
  await expectAccessible(page);

  await page.getByRole("tab", { name: "List of costs" }).click();
  await page.getByText(`${whole} in all`).waitFor();
  await button(page, "Export CSV").click();
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: /^Commas/ }).click();
  const rows = parse(await readFile(await (await saving).path()), { columns: true, bom: true });
  expect(sum(rows.map(({ Amount }) => Number(Amount)))).toBe(Number(whole.replace(/[^\d.]/g, "")));

  await page.getByLabel("Which costs").selectOption("Expedites that came late");
  await expect.poll(() => page.locator("tbody tr").count()).toBe(2);
  await link(page, "SYN-60154").click();
  const costs = page.getByRole("region", { name: "What it cost" });
  await costs.getByText("of which USD 1,800.00 is recovered").waitFor();

  await button(costs, "Record the customer's charge").click();
  await dialog.getByLabel("Amount").fill("350");
  await button(dialog, "Save").click();
  await costs.getByText("USD 3,200.00 in all").waitFor();
  await button(costs, "Say who should bear it").click();
  await dialog.getByLabel("Who", { exact: true }).selectOption("Supplier");
  await dialog.getByLabel("Which costs").selectOption("Lateness penalties");
  await dialog.getByLabel("Why").fill("The goods missed the cut-off.");
  await button(dialog, "Save").click();
  await costs.getByText("The supplier should bear the lateness penalties.").waitFor();
  await button(costs, "Correct the day").click();
  await dialog.getByLabel("Arrived on").fill("2025-12-14");
  await button(dialog, "Save").click();
  await costs.getByText("In time").waitFor();
  await expectAccessible(page);

  // By now the simulated forwarders have answered, with rates that price every case aboard.
  const repliesTo = async () => (await ok(api.get(`incident?incident=${incident}`))).mail.replies;
  await expect.poll(repliesTo, { timeout: 30_000 }).toHaveLength(4);
  const { drafts } = (await repliesTo()).find(({ forwarder }) => forwarder.includes("Express"));
  const aboard = (await ok(api.get(`cases?incident=${incident}`))).items.map(({ id }) => id);
  const { priced } = await ok(
    api.post("shared-quotes", { caseIds: aboard, draftId: drafts[0].id }),
  );
  expect(priced).toHaveLength(40);

  // With a budget, some are flown whole, some in part, and some wait.
  const plan = await ok(api.post("plans", { caseIds: aboard, budget: usd(10_000) }));
  const flown = plan.choices.filter(({ optionId }) => optionId);
  expect(flown.length).toBeGreaterThan(3);
  expect(flown.length).toBeLessThan(30);
  expect(flown.some(({ units, unitsAtRisk }) => units < unitsAtRisk)).toBe(true);
});
