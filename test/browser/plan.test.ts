import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { startTestCarrier } from "../support/carrier.ts";
import { password } from "../support/http.ts";
import { airRate, lateVessel } from "../support/late-vessel.ts";
import { ok, usd } from "../support/world.ts";
import { day, region } from "./mail-support.ts";
import { apiOf, button, configFile, expectAccessible, openPage, openWorkspace } from "./support.ts";

test("forty late shipments go from one shared quote to forty bookings in at most twelve clicks", async () => {
  const carrier = await startTestCarrier(() => new Date().toISOString());
  onTestFinished(carrier.close);
  const connectors = { northwind: { type: "http", url: carrier.url } };
  const { admin, url } = await openWorkspace({ SCX_CONFIG: await configFile({ connectors }) });
  const fieldsOf = (n) => ({ line: { cargo: { weightKg: 20 + n } } });
  const vessel = await lateVessel(admin, day, { fieldsOf });

  let clicks = 0;
  async function atTheQueue(role: string): Promise<Page> {
    const { link } = await ok(admin.post("invitations", { email: `${role}@example.com`, role }));
    const page = await openPage();
    const data = { token: link.split("#")[1], password, name: `The ${role}` };
    await page.request.post(`${url}/api/v1/join`, { data, failOnStatusCode: true });
    await page.exposeFunction("countClick", () => {
      clicks += 1;
    });
    await page.addInitScript(() =>
      addEventListener("pointerdown", () => window.countClick(), true),
    );
    await page.goto(url);
    return page;
  }

  const page = await atTheQueue("operator");
  const dialog = page.getByRole("dialog");
  await page.getByRole("link", { name: vessel.incident }).click();
  await button(page, "Enter a rate").click();
  await dialog.getByLabel("Forwarder").first().fill("northwind");
  await dialog.getByLabel("Price of a kilo").fill("5");
  await dialog.getByLabel("Arrives on").fill("+5");
  await dialog.getByLabel("Capacity, kg").fill("2,000");
  await button(dialog, "Price the cases").click();
  await dialog.waitFor({ state: "detached" });
  await button(page, "Plan the rescue").click();
  await button(dialog, "Make the plan").click();
  await page.getByText("40 of 40").waitFor();
  const unquoted = page.getByText(/^The plan had no quote that it could use/);
  expect(await unquoted.count()).toBe(0);
  await button(page, "Propose 40 bookings").click();

  // Each card is far below the operator's limit, and the plan is above it.
  await page
    .getByText("The plan comes to USD 8,100.00. Above USD 5,000.00 a manager must approve.")
    .waitFor();
  expect(await page.getByRole("button", { name: /^Approve/ }).count()).toBe(0);
  const operator = await apiOf(page);
  const planId = page.url().split("/").at(-1);
  const { approval } = await ok(operator.get(`plans/${planId}`));
  expect(Math.max(...approval.cards.map(({ action }) => Number(action.cost.amount)))).toBe(300);
  const refused = await operator.post(`plans/${planId}/decision`, {
    decision: "approve",
    digest: approval.digest,
  });
  expect([refused.status, refused.body.code]).toEqual([403, "above_approver_limit"]);
  expect(carrier.ledger.bookings).toEqual([]);

  const manager = await atTheQueue("manager");
  await manager.getByRole("link", { name: /^SCX-/ }).first().click();
  await manager.getByRole("link", { name: "Open the plan" }).click();
  await manager.getByText("Every card: Surcharges are not final").waitFor();
  await button(manager, "Approve USD 8,100.00").click();
  await region(manager, "Bookings").getByText("40 of 40 booked.").waitFor();

  expect(clicks).toBeGreaterThan(0);
  expect(clicks).toBeLessThanOrEqual(12);
  expect(carrier.ledger.bookings.map(({ shipment }) => shipment.reference).sort()).toEqual(
    vessel.shipments.map(({ reference }) => reference),
  );
  await manager.close();

  // On the next vessel the money is short, and the coordinator knows things that the plan does not.
  const changes = { 1: { line: { latenessCost: undefined } } };
  const next = await lateVessel(admin, day, { size: 5, fieldsOf: (n) => changes[n] ?? {} });
  const [first, , , , last] = next.shipments.map(({ reference }) => reference);
  await ok(admin.post("shared-quotes", airRate(day, { caseIds: next.caseIds })));
  await next.add(6);
  await page.goto(`${url}/incident?name=${next.incident}`);
  await button(page, "Plan the rescue").click();
  await dialog.getByLabel("Budget").fill("1,000");
  await button(dialog, "Make the plan").click();
  await page.getByText(/^The cost of being late is not known on 1 shipment/).waitFor();
  expect(await unquoted.innerText()).toContain("for 1 shipment.");
  await page.getByText(/^Another USD 700.00 would avoid/).waitFor();
  await page.getByLabel(`Keep or leave out ${first}`).selectOption({ index: 1 });
  await page.getByLabel(`Keep or leave out ${last}`).selectOption("excluded");
  await button(page, "Plan again").click();
  await page
    .getByText("It was chosen by hand. Sending 100 units with Northwind Air costs USD 300.00.")
    .waitFor();
  await page.getByText("It is excluded, so it waits.").waitFor();
  await page.getByText("This plan", { exact: true }).waitFor();
  await expectAccessible(page);

  const download = page.waitForEvent("download");
  await button(page, "Export to Excel").click();
  expect((await download).suggestedFilename()).toMatch(/^PLN-\w+\.xlsx$/);
});

test("a case that an approved plan left waiting says so, and so does its card", async () => {
  const { page, admin, url } = await openWorkspace();
  const fieldsOf = () => ({ line: { cargo: { weightKg: 20 } } });
  const { caseIds } = await lateVessel(admin, day, { size: 2, fieldsOf });
  await ok(admin.post("shared-quotes", airRate(day, { caseIds, connector: "manual" })));
  const plan = await ok(
    admin.post("plans", { caseIds, budget: usd(1000), excluded: [caseIds[0]] }),
  );
  const { digest } = await ok(admin.post(`plans/${plan.id}/proposals`));
  await ok(admin.post(`plans/${plan.id}/decision`, { decision: "approve", digest }));

  const warning = /The approved rescue plan books nothing for this case\. .* USD 100\.00\./;
  await page.goto(`${url}/cases/${caseIds[0]}`);
  const step = page.getByRole("region", { name: "Next step" });
  await step.getByText(warning).waitFor();
  await expectAccessible(page);
  await step.getByRole("button", { name: /^Propose USD/ }).click();
  await page
    .getByRole("article", { name: /^Card / })
    .getByText(warning)
    .waitFor();
});
