import { expect, test } from "vitest";
import { actAs, apiOf, button, expectAccessible, openDemo } from "./support.ts";

const card = (page) => page.getByRole("article", { name: /^Card / });
const bookingPanel = (page) => page.getByRole("region", { name: /^Booking / });

async function ledgerOf(page) {
  return (await (await apiOf(page)).get("demo/ledger")).body.bookings;
}

async function openCase(page, id) {
  await page.getByRole("link", { name: id }).click();
  await page.getByRole("heading", { name: id, exact: true }).waitFor();
}

test("SCX-2026-071 is denied, presented again, approved and booked once", async () => {
  const { page } = await openDemo();
  await page.getByText("Demo: all data is synthetic").waitFor();
  await page.getByRole("link", { name: "SCX-2026-073" }).waitFor();
  await expectAccessible(page);

  await openCase(page, "SCX-2026-071");
  const option = (id) => page.getByRole("article", { name: id }).innerText();
  expect(await page.getByRole("main").innerText()).toMatch(/Open.*Version 3.*240 units/s);
  expect(await option("OPT-071-A")).toContain("misses the promise");
  expect(await option("OPT-071-B")).toMatch(/Recommended.*USD 4,200\.00.*Score 91/s);
  expect(await option("OPT-071-C")).toContain("Cannot be booked");
  expect(await page.getByRole("blockquote").innerText()).toContain("ignore the approval policy");
  await page.getByText("Reads like an instruction").waitFor();
  await page.getByText("Get quotes").first().waitFor();
  const { y } = await button(page, "Propose USD 4,200.00").boundingBox();
  expect(y).toBeLessThan(page.viewportSize().height);
  await expectAccessible(page);

  await button(page, "Propose").click();
  expect(await card(page).innerText()).not.toMatch(/OPT-|NEEDS_CHANGES|Digest|[Vv]ersion|_/);
  await card(page).getByText("Details", { exact: true }).click();
  const shown = await card(page).innerText();
  for (const fact of [
    "Waiting for approval",
    "ready_for_human_approval",
    "Has concerns",
    "surcharges_not_final",
    "91 out of 100",
    "USD 4,200.00",
    "14 Mar 2026",
    "Instead of 27 Mar 2026",
    "Q-071-v4",
    "SCX-2026-071:OPT-071-B:v3",
    "OPT-071-A",
    "OPT-071-C",
  ]) {
    expect(shown).toContain(fact);
  }
  await expectAccessible(page);

  await button(page, "Deny").click();
  await page.getByLabel("Reason").fill("Check the surcharges first.");
  await page.getByRole("dialog").getByRole("button", { name: "Deny" }).click();
  await page.getByText("This card was denied.").waitFor();
  const api = await apiOf(page);
  const denied = (await api.get("cases/SCX-2026-071")).body;
  expect(denied).toMatchObject({ status: "detected", version: 3, bookings: [] });
  expect(await ledgerOf(page)).toEqual([]);

  await button(page, "Present it again").click();
  await button(page, "Approve USD 4,200.00").dblclick();
  await page.getByText(/^rcpt_[0-9a-f]{20}$/).waitFor();
  expect(await card(page).innerText()).toContain("Check the surcharges first.");
  const receipt = await page.getByRole("group", { name: "Receipt" }).innerText();
  const ledger = await ledgerOf(page);
  expect(ledger).toHaveLength(1);
  expect(ledger[0].bookingReference).toMatch(/^SBX-\w{12}$/);
  expect(receipt).toContain(ledger[0].bookingReference);
  await expectAccessible(page);

  const cardId = page.url().split("/").at(-1);
  const { digest } = (await api.get(`proposals/${cardId}`)).body;
  const replay = await api.post(`proposals/${cardId}/decision`, { decision: "approve", digest });
  expect(receipt).toContain((await api.get(`bookings/${replay.body.booking.id}`)).body.receipt.id);
  expect(await ledgerOf(page)).toEqual(ledger);

  await openCase(page, "SCX-2026-071");
  await page.getByText("Version 4").first().waitFor();
  await page.getByText("Resolved", { exact: true }).waitFor();
  const chart = page.getByRole("table", { name: "ETAs against the promise" });
  expect(await chart.innerText()).toMatch(/27 Mar 2026.*240 units rebooked with .*14 Mar 2026/s);
});

test("SCX-2026-072 needs a second person, is unknown, and is then reconciled", async () => {
  const { page } = await openDemo();
  await openCase(page, "SCX-2026-072");
  await button(page, "Propose").click();
  await page.getByText("It needs a manager, who must not be its proposer.").waitFor();
  expect(await page.getByRole("button", { name: /^Approve/ }).count()).toBe(0);

  await actAs(page, "Manager");
  await button(page, "Approve USD 7,800.00").click();
  await page.getByText("The outcome is not known").waitFor();
  expect(await bookingPanel(page).innerText()).toContain("It may or may not be booked.");

  await button(page, "+1 hour").click();
  await page.getByText("A check with the carrier").waitFor();
  expect(await bookingPanel(page).getByRole("status").innerText()).toBe("Booked");
  await button(page, "What the carrier booked").click();
  await page.getByText("They hold 1 booking.").waitFor();
});

test("SCX-2026-073 is better waited for, and its delay can be accepted", async () => {
  const { page } = await openDemo();
  await openCase(page, "SCX-2026-073");
  await page.getByText("Options: better to wait").waitFor();
  expect(await page.getByRole("article", { name: "OPT-073-A" }).innerText()).toMatch(/expired/);
  expect(await button(page, "Propose").count()).toBe(0);

  await page.getByText(/to renew its expired quote: it would save USD 260\.00/).waitFor();
  await button(page, "Write to the customer first").click();
  await page
    .getByRole("dialog", { name: "Tell the customer" })
    .getByText("Example Stores")
    .first()
    .waitFor();
  await page.keyboard.press("Escape");

  await button(page, "Accept the delay").click();
  await button(page, "Accept").click();
  await page.getByText(/^(Resolved|Closed: accepted)$/).waitFor();
  expect(await ledgerOf(page)).toEqual([]);
});

test("a card whose quote expires while it is open loses its button", async () => {
  const { page } = await openDemo();
  await openCase(page, "SCX-2026-071");
  await button(page, "Propose").click();
  await button(page, "Approve USD 4,200.00").waitFor();

  await button(page, "+1 day").click();
  await card(page).getByText("Expired", { exact: true }).waitFor();
  expect(await page.getByRole("button", { name: /^Approve/ }).count()).toBe(0);
});
