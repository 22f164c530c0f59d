import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { addLateShipment, day, region, replyFrom } from "../browser/mail-support.ts";
import {
  button,
  configFile,
  expectAccessible,
  openPage,
  openWorkspace,
} from "../browser/support.ts";
import { startMailServers } from "../support/mail-servers.ts";
import { textPdf } from "../support/pdf.ts";
import { ok, usd } from "../support/world.ts";

const [desk, customer] = ["desk@shipper.example", "buyer@customer.example"];
const byLink = { name: "Northwind Air", email: "quotes@northwind.example" };
const byText = { name: "Southwind Cargo", email: "rates@southwind.example" };
const byPdf = { name: "Westwind Freight", email: "sales@westwind.example" };
const forwarders = [byLink, byText, byPdf];
const cargo = { weightKg: 90, packages: [{ count: 2, lengthCm: 60, widthCm: 40, heightCm: 40 }] };

/** The page counts what it is given. A reload, or a trip out of the product, would lose the count. */
async function countEffortOn(page: Page) {
  await page.evaluate(() => {
    window.effort = { clicks: 0, fields: new Set() };
    addEventListener("click", () => window.effort.clicks++, { capture: true });
    addEventListener("input", ({ target }) => window.effort.fields.add(target), { capture: true });
  });
  return () =>
    page.evaluate(() => ({ clicks: window.effort.clicks, fields: window.effort.fields.size }));
}

async function quoteOnPhone(link: string) {
  const phone = await openPage({ viewport: { width: 375, height: 667 }, hasTouch: true });
  const calls = new Set<string>();
  phone.on("request", (request) => calls.add(new URL(request.url()).pathname));

  await phone.goto(link);
  await phone.getByText("90 kg").waitFor();
  expect(await phone.locator("body").innerText()).not.toMatch(/Example Foods|Southwind|Queue/);
  await phone.getByLabel("Total price").fill("650");
  await phone.getByLabel("Arrives on").fill(day(4));
  await expectAccessible(phone);
  expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await button(phone, "Send the quote").tap();
  await phone.getByText("Total price: USD 650.00").waitFor();

  expect([...calls].filter((path) => path.startsWith("/api/"))).toEqual([
    "/api/v1/forwarder-link",
    "/api/v1/forwarder-link/answers",
  ]);
  return phone;
}

test("a late shipment is quoted, ordered and confirmed by e-mail, in 8 clicks and one typed field", async () => {
  const servers = await startMailServers([desk, customer, ...forwarders.map(({ email }) => email)]);
  onTestFinished(servers.stop);
  const channels = { mail: { ...servers.config, timeoutMs: 60_000 } };
  const SCX_CONFIG = await configFile({ notifications: { channels } });
  const { page, admin } = await openWorkspace({ SCX_CONFIG });
  for (const forwarder of forwarders) await ok(admin.post("forwarders", forwarder));
  const caseId = await addLateShipment(admin, { cargo });

  async function mailTo(address: string, place = 0) {
    const count = async () => (await servers.messagesOf(address)).length;
    await expect.poll(count, { interval: 250 }).toBeGreaterThan(place);
    return (await servers.messagesOf(address))[place];
  }
  async function answer({ email }, place: number, content: object) {
    const { subject, messageId: inReplyTo } = await mailTo(email, place);
    await servers.send({ from: email, subject: `Re: ${subject}`, inReplyTo, ...content });
  }

  const effort = await countEffortOn(page);
  await page.getByRole("link", { name: caseId }).click();
  await page.getByRole("group", { name: "What they are told" }).getByText("90 kg").waitFor();
  await expectAccessible(page);
  await button(page, "Ask 3 forwarders").click();

  const phone = await quoteOnPhone(/http\S+/.exec((await mailTo(byLink.email)).text)[0]);
  await answer(byText, 0, {
    text: `Hello,\n\nAir rate: +45 kg USD 5.00/kg, +100 kg USD 4.20/kg\nDoor to door, customs included.\nETA ${day(5)}\nValid until ${day(2)}\n\nRegards`,
  });
  // The cheapest of the three, but it misses the promise.
  const pdf = textPdf([
    "Quotation",
    "Total, all-in, door to door\tUSD 390.00",
    `ETA\t${day(14)}`,
    `Valid until\t${day(2)}`,
  ]);
  await answer(byPdf, 0, {
    text: "Please find our offer attached.",
    attachments: [{ filename: "offer.pdf", content: pdf }],
  });

  await button(page, "Confirm all 3").waitFor();
  const rated = replyFrom(page, byText.name);
  await button(rated, "USD 420.00").hover();
  await rated.locator("mark[data-pointed]").filter({ hasText: "4.20" }).waitFor();
  await replyFrom(page, byPdf.name).locator("mark").filter({ hasText: "390.00" }).waitFor();
  await expectAccessible(page);
  await button(page, "Confirm all 3").click();

  await region(page, "Replies to check").waitFor({ state: "detached" });
  await expect.poll(() => region(page, "Options").getByRole("article").count()).toBe(3);
  await button(page, "Propose").click();
  const card = page.getByRole("article", { name: /^Card / });
  await card.getByText(byText.email, { exact: true }).waitFor();
  const shownOnCard = await card.textContent();
  await expectAccessible(page);
  await button(page, "Approve USD 420.00").click();

  const order = await mailTo(byText.email, 1);
  expect(shownOnCard).toContain(order.subject + order.text.trimEnd());
  const booking = region(page, /^Booking /);
  await booking.getByText("is waiting for their confirmation").waitFor();
  await answer(byText, 1, { text: "Booking confirmed. Our reference: SW-48213" });
  await button(booking, "SW-48213").waitFor();
  await expectAccessible(page);
  await button(booking, "Accept their confirmation").click();

  await button(page, "Tell the customer").click();
  await page.locator("input[type=email]:focus").waitFor();
  await page.keyboard.type(customer);
  await expectAccessible(page);
  await button(page, "Send").click();

  expect((await mailTo(customer)).text).toContain("240 units");
  expect(await effort()).toEqual({ clicks: 8, fields: 1 });
  expect((await ok(admin.get(`cases/${caseId}`))).bookings).toMatchObject([
    { status: "booked", receipt: { bookingReference: "SW-48213", cost: usd(420) } },
  ]);
  const received = [];
  for (const { email } of forwarders) received.push((await servers.messagesOf(email)).length);
  expect(received).toEqual([1, 2, 1]);

  await phone.goto(/http\S+/.exec(order.text)[0]);
  await phone.getByRole("heading", { name: "This link is no longer open" }).waitFor();
});
