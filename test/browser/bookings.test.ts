import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { signCheckpoint } from "../../src/evidence/log/checkpoint.ts";
import { openNotary } from "../../src/evidence/log/notary.ts";
import { fates, startTestCarrier } from "../support/carrier.ts";
import { emptyDataDir } from "../support/store.ts";
import { ok, usd } from "../support/world.ts";
import { button, expectAccessible, openWorkspace } from "./support.ts";

const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
const panel = (page) => page.getByRole("region", { name: /^Booking / });
const status = (page, label) => panel(page).getByRole("status").filter({ hasText: label });
const submit = (page, name) => button(page.getByRole("dialog"), name).click();

/** A real workspace, on the page of its one case, with a carrier that cannot be asked. */
async function openCase(shipment = {}, options = {}, env = {}) {
  const carrier = await startTestCarrier(() => new Date().toISOString());
  const folder = await mkdtemp(join(tmpdir(), "scx-config-"));
  onTestFinished(() => carrier.close().then(() => rm(folder, { recursive: true })));
  const connectors = { tms: { type: "http", url: carrier.url } };
  await writeFile(join(folder, "config.json"), JSON.stringify({ connectors }));

  const workspace = await openWorkspace(
    { SCX_CONFIG: join(folder, "config.json"), ...env },
    options,
  );
  const lines = [{ units: 240, promisedBy: day(10) }];
  const body = { reference: "S-1", eta: day(20), lines, ...shipment };
  const { openCaseId: caseId } = await ok(workspace.admin.post("shipments", body));
  await workspace.page.getByRole("link", { name: caseId }).click();
  return { ...workspace, carrier, caseId };
}

async function quoteAndApprove({ page, admin, caseId }) {
  const terms = { mode: "Air", eta: day(5), unitsProtected: 240, cost: usd(4200) };
  await ok(admin.post(`cases/${caseId}/options`, { connector: "tms", ...terms }));
  await button(page, "Propose").click();
  await button(page, "Approve USD 4,200.00").click();
}

test("an unknown booking is never called failed, and stays on top until it is attested", async () => {
  const story = await openCase();
  const { page, url, admin, carrier, caseId } = story;
  const sooner = { reference: "S-2", eta: day(9), lines: [{ units: 1, promisedBy: day(2) }] };
  await ok(admin.post("shipments", sooner));
  carrier.nextOrders(fates.replyLost());
  await quoteAndApprove(story);

  async function expectNoClaimOfFailure() {
    const body = await page.locator("body").innerText();
    // The queue's filter offers this kind of exception, which says nothing of any booking.
    const text = body.replace(/^Delivery failed$/m, "");
    expect(text).toMatch(/unknown/i);
    expect(text).not.toMatch(/\bfail|\bretry|try again|resend|unsuccessful/i);
  }
  await status(page, "Unknown").waitFor();
  await expectNoClaimOfFailure();

  await page.goto(url);
  await page.getByRole("table").getByText("Booking unknown").waitFor();
  expect(await page.getByRole("row").nth(1).innerText()).toContain(caseId);
  await expectNoClaimOfFailure();

  await page.getByRole("link", { name: caseId }).click();
  await status(page, "Unknown").waitFor();
  await expectNoClaimOfFailure();
  const [held] = carrier.ledger.bookings;
  expect(await panel(page).innerText()).toContain(held.reference);
  expect(await button(page, "Propose").count()).toBe(0);
  await expectAccessible(page);

  await button(page, "Record what the carrier holds").click();
  await page.getByLabel("booking reference").fill(held.bookingReference);
  await page.getByLabel("How you know").fill("Their desk read it to me.");
  await expectAccessible(page);
  await submit(page, "Record it");
  await status(page, "Booked").waitFor();
  expect(carrier.ledger.bookings).toHaveLength(1);
});

test("a mismatch is settled, then cancelled through its own card, then refunded", async () => {
  const story = await openCase();
  const { page, carrier } = story;
  carrier.nextOrders(
    fates.treated({ cost: usd(4900) }),
    fates.treated({ refundAfterMs: 3_600_000 }),
  );
  await quoteAndApprove(story);

  await status(page, "Not as approved").waitFor();
  expect(await panel(page).innerText()).toContain("at USD 4,900.00");
  await expectAccessible(page);
  await button(page, "Settle the difference").click();
  await page.getByLabel("How you know").fill("A fuel surcharge, agreed by phone.");
  await submit(page, "Record it");
  await status(page, "Booked").waitFor();

  await button(page, "Propose to cancel").click();
  await page.getByLabel("Reason").fill("The customer can wait.");
  await submit(page, "Propose");
  await button(page, "Approve the cancellation").click();
  await page.getByText("The refund is awaited").waitFor();
  expect(await panel(page).innerText()).toMatch(/Counted as spend\s+USD 4,900\.00/);
  expect(carrier.ledger.bookings).toMatchObject([{ status: "cancelled" }]);

  await button(page, "Record the refund").click();
  await page.getByLabel("How you know").fill("Credit note 77.");
  await submit(page, "Record it");
  await expect.poll(() => panel(page).innerText()).toMatch(/Counted as spend\s+USD 0\.00/);
});

test("a phoned quote is ordered by hand, with outside text inert and dates unmoved", async () => {
  const markup = `<img src=x onerror="throw 1"><script>throw 2</script>`;
  const shipment = { reference: `A/1 ?#${markup}`, destination: markup };
  const { page } = await openCase(shipment, { timezoneId: "Pacific/Honolulu" });

  await button(page, "New ETA or problem").click();
  await page.getByLabel("Exception").selectOption("Customs hold");
  await page.getByLabel("What the carrier wrote").fill(markup);
  await submit(page, "Report");
  expect(await page.getByRole("blockquote").innerText()).toBe(markup);

  await button(page, "Enter a quote").click();
  await page.getByLabel("Provider").fill(markup);
  await page.getByLabel("Arrives on").fill(day(5));
  const cost = page.getByLabel("Extra cost");
  for (const ambiguous of ["4.200", "4200,500", "42,00.5"]) {
    await cost.fill(ambiguous);
    expect(await cost.evaluate((input) => input.checkValidity()), ambiguous).toBe(false);
  }
  await cost.fill("4.200,5");
  await submit(page, "Add the quote");
  await button(page, "Propose").click();
  await button(page, "Approve USD 4,200.50").click();

  await button(page, "Take it, and see what to order").click();
  const sheet = await panel(page).getByRole("note").innerText();
  expect(sheet).toContain(markup);
  expect(sheet).toMatch(new RegExp(`To arrive\\s+${Number(day(5).slice(8))} `));
  await button(page, "Record the carrier's answer").click();
  await page.getByLabel("booking reference").fill("AWB 020-1234");
  await submit(page, "Record it");
  await page.getByRole("group", { name: "Receipt" }).getByText("AWB 020-1234").waitFor();
  expect(await page.locator("main img, main script").count()).toBe(0);
  await expectAccessible(page);
});

test("after lost history, a carrier that cannot be asked gets nothing until a person has asked", async () => {
  const folder = await emptyDataDir();
  onTestFinished(folder.remove);
  const notary = await openNotary(folder);
  const head = { size: 500, root: "a".repeat(64) };
  await notary.keep(
    signCheckpoint("lost", head, `${day(-1)}T00:00:00.000Z`, await notary.signingKey()),
  );
  const story = await openCase({}, {}, { SCX_DATA_DIR: folder.dataDir });
  const { page, admin, carrier } = story;
  await ok(admin.post("journal/gaps/1/reconciliation", { account: "Compared." }));
  await ok(admin.put("workspace/sending", { paused: false }));
  await quoteAndApprove(story);

  await panel(page).getByText("cannot be asked automatically").waitFor();
  expect(carrier.orders()).toEqual([]);
  await button(page, "They hold none: send it").click();
  await page.getByRole("dialog").getByRole("textbox").fill("Their desk has nothing for S-1.");
  await submit(page, "Send it");
  await status(page, "Booked").waitFor();
  expect(carrier.ledger.bookings).toHaveLength(1);
});
