import { expect, test } from "vitest";
import { ok } from "../support/world.ts";
import { addLateShipment, day, region } from "./mail-support.ts";
import { button, expectAccessible, openWorkspace } from "./support.ts";

test("a held container with two free days left tops the queue, with its step and its daily cost", async () => {
  const { page, admin } = await openWorkspace();
  const dialog = page.getByRole("dialog");

  await page.getByRole("link", { name: "Policy" }).click();
  await button(page, "Add a tariff").click();
  await dialog.getByLabel("Carrier").fill("Bluewater");
  await dialog.getByLabel(/^Free days\W*$/).fill("5");
  await dialog.getByLabel("USD a container a day").fill("150");
  await button(dialog, "Add a later rate").click();
  await dialog.getByLabel("From day after free time").last().fill("1");
  await dialog.getByLabel("USD a container a day").last().fill("275");
  await button(dialog, "Save").click();
  await dialog.getByText("each next from a later day").waitFor();
  await dialog.getByLabel("From day after free time").last().fill("4");
  await expectAccessible(page);
  await button(dialog, "Save").click();
  await page.getByText("Then USD 150.00 a day, USD 275.00 from day 4").waitFor();

  const dear = {
    units: 240,
    promisedBy: day(1),
    latenessCost: { basis: "fixed", amount: { amount: "90000", currency: "USD" } },
  };
  await addLateShipment(admin, { reference: "S-DEAR", lines: [dear] });
  const quoted = await addLateShipment(admin, { reference: "S-QUOTED" });
  const quote = {
    connector: "manual",
    provider: "Northwind Air",
    mode: "air",
    eta: day(5),
    expiresAt: day(1),
  };
  await ok(
    admin.post(`cases/${quoted}/options`, {
      ...quote,
      unitsProtected: 240,
      cost: { amount: "4200", currency: "USD" },
    }),
  );
  const inTime = { carrier: "Bluewater Line", timeZone: "UTC", eta: day(4) };
  await addLateShipment(admin, {
    ...inTime,
    reference: "S-OVER",
    containers: [{ number: "TSTU7654321", lastFreeDay: day(-5) }],
  });
  const held = { number: "TSTU1234565", dischargedAt: day(-3), holds: ["customs"] };
  const caseId = await addLateShipment(admin, {
    ...inTime,
    reference: "S-HELD",
    containers: [held],
  });

  await page.getByRole("link", { name: "Queue" }).click();
  const top = page.locator("tbody tr").first();
  await top.getByText("Ask the broker what is missing").waitFor();
  expect(await top.innerText()).toMatch(
    /S-HELD[\s\S]*Free time ends in .*, then USD 150\.00 a day/,
  );
  const { items } = await ok(admin.get("cases"));
  expect(items[0].freeTime).toMatchObject({
    lastFreeDay: day(2),
    daysLeft: 2,
    dailyCost: { amount: "150.00" },
  });

  await top.getByRole("link", { name: caseId }).click();
  const freeTime = region(page, "Free time");
  await freeTime.getByText("2 free days left").waitFor();
  await freeTime.getByText("Worked out: 5 free days after the discharge").waitFor();
  await expectAccessible(page);

  await button(freeTime, "Change dates or holds").click();
  await dialog.getByLabel("Customs").uncheck();
  await dialog.getByLabel("Discharged on").fill(day(-10));
  await button(dialog, "Save").click();
  await region(page, "Next step").getByText("Get the container picked up").waitFor();
  await freeTime.getByText("2 days at USD 275.00 is USD 550.00").waitFor();
  expect(await region(page, "Situation").innerText()).not.toContain("Delay");

  await button(page, "Accept the charges").click();
  await dialog.getByText("You accept the demurrage of USD 275.00 a day").waitFor();
  await button(dialog, "Back").click();
  await button(freeTime, "Enter the pick-up").click();
  await button(dialog, "Save").click();
  await page.getByText("Closed: picked up").waitFor();
  const emptyIsOut = page.getByText("The empty container has not gone back yet.");
  expect(await emptyIsOut.count()).toBe(0);

  await button(freeTime, "Change dates or holds").click();
  await dialog.getByLabel("Return it empty by").fill(day(10));
  await button(dialog, "Save").click();
  await emptyIsOut.waitFor();

  // New rates leave what this container cost as it is.
  await page.getByRole("link", { name: "Policy" }).click();
  await page.getByRole("button", { name: /^Change.*Bluewater/ }).click();
  await dialog.getByLabel("USD a container a day").first().fill("200");
  await button(dialog, "Save").click();
  await dialog.getByLabel("There are new rates").check();
  await dialog.getByLabel("For discharges from").fill(day(0));
  await button(dialog, "Save").click();
  await page.getByText("Then USD 200.00 a day, USD 275.00 from day 4").waitFor();
  expect((await ok(admin.get("shipments/S-HELD/costs"))).total.amount).toBe("1000.00");
});
