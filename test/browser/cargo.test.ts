import { expect, test } from "vitest";
import { ok } from "../support/world.ts";
import { button, expectAccessible, openWorkspace } from "./support.ts";

const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

test("cargo is entered on a case, and an item's defaults fill in the next shipment's", async () => {
  const { page, url, admin } = await openWorkspace();
  const line = { units: 240, promisedBy: day(10), item: "Pump" };
  const post = (reference, lines) =>
    ok(admin.post("shipments", { reference, eta: day(20), lines }));
  const { openCaseId } = await post("S-1", [{ ...line, stockCover: 120 }]);
  await page.goto(`${url}/cases/${openCaseId}`);
  const cargo = page.getByRole("region", { name: "Cargo", exact: true });
  const dialog = page.getByRole("dialog");
  async function fill(values) {
    for (const [label, value] of Object.entries(values))
      await dialog.getByLabel(label).fill(`${value}`);
  }

  await button(cargo, "Change the cargo").click();
  await fill({ "Gross weight": "1.250,5", Packages: 3, Length: 120, Width: 80, Height: 100 });
  await dialog.getByLabel("Dangerous goods").selectOption("Yes");
  await fill({ "UN number": "UN3481, class 9", "Pick-up address": "Dock 4, Ningbo" });
  await expectAccessible(page);
  await button(dialog, "Save the cargo").click();
  await cargo.getByText("625.25 kg").waitFor();
  await cargo.getByText("2 of 120 × 80 × 100 cm").waitFor();

  await post("S-2", [line]);
  await page.goto(`${url}/shipments/S-2`);
  await button(cargo, "Set this item's defaults").click();
  await fill({ "Gross weight of a unit": "0,35", "Units in a package": 50 });
  await button(dialog, "Save the defaults").click();
  await cargo.getByText("84 kg").waitFor();

  await page.goto(`${url}/policy`);
  await button(page, "Change Pump").click();
  await dialog.getByLabel("Remove this item's defaults").check();
  await button(dialog, "Remove the defaults").click();
  await page.getByText("No item has any yet.").waitFor();
  expect((await ok(admin.get("shipments/S-2/cargo"))).all).toEqual({});
});
