import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { smtpRefusal, startMailServer } from "../notify/receivers.ts";
import { startTestCarrier } from "../support/carrier.ts";
import { caller, password } from "../support/http.ts";
import { client, startProvider } from "../support/provider.ts";
import { ok } from "../support/world.ts";
import { apiOf, button, expectAccessible, openPage, startScx } from "./support.ts";

const exampleYear = 2027;
const nextYear = new Date().getFullYear() + 1;
const manager = "manager@example.com";

const go = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name, exact: true }).click();
const group = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
const form = (page: Page) => page.getByRole("dialog");
const box = (page: Page, name: string) => form(page).getByLabel(new RegExp(`^${name}`));
const toChecklist = (page: Page) => go(page, /^Get started/);

test("from an empty folder, a desk sets itself up, and a second person approves its first expedite on a phone", async () => {
  const smtp = await startMailServer({
    allowInsecureAuth: true,
    onAuth: ({ username, password }, _session, done) =>
      password === "right-password" ? done(null, { user: username }) : done(smtpRefusal(535, "No")),
  });
  const tms = await startTestCarrier(() => new Date().toISOString());
  onTestFinished(tms.close);
  const [{ link, url }, page, phone] = await Promise.all([
    startScx(["serve"], { SCX_ALLOW_PRIVATE_ADDRESSES: "127.0.0.1" }),
    openPage(),
    openPage({ viewport: { width: 390, height: 844 }, isMobile: true, timezoneId: "Asia/Dubai" }),
  ]);
  async function mailWith(address: string) {
    const isIt = ({ deliveredTo, text }) => deliveredTo.includes(manager) && text.includes(address);
    await expect.poll(() => smtp.mails.some(isIt)).toBe(true);
    const { text } = smtp.mails.find(isIt);
    return { text, link: text.split(/\s/).find((word) => word.startsWith(address)) };
  }

  await createAdmin(page, link);
  const api = await apiOf(page);
  await describeCompany(page);
  expect(await ok(api.get("workspace"))).toMatchObject({
    timeZone: "America/New_York",
    policy: { currency: "EUR", operatorLimit: { amount: "5000.00" } },
  });
  await button(group(page, "What lateness costs"), "Skip").click();
  await group(page, "What lateness costs").getByText("Skipped").waitFor();

  const viewer = await ok(api.post("invitations", { email: "viewer@example.com", role: "viewer" }));
  await ok(caller(url).post("join", { token: viewer.link.split("#")[1], password }));
  await setUpMail(page, smtp.port);
  expect(smtp.mails).toMatchObject([{ user: "desk@example.com" }]);
  await addConnector(page, tms.url);
  expect(tms.orders()).toEqual([]);
  await setUpSignIn(page);

  await toChecklist(page);
  await button(page, "Add a forwarder").click();
  await box(page, "Company").fill("Condor Air Cargo");
  await box(page, "E-mail").fill("quotes@example.com");
  await button(form(page), "Add it").click();
  await button(page, "Invite a person").click();
  await box(page, "E-mail").fill(manager);
  await button(form(page), "Create the link").click();
  await button(form(page), "Done").click();
  await page.getByText(`Waiting for ${manager} to join.`).waitFor();
  await expectAccessible(page);

  const invitation = await mailWith(`${url}/join#`);
  expect(invitation.text).toContain("(America/New York)");
  await phone.goto(invitation.link);
  await button(phone, "Continue with Okta").click();
  await logIn(phone, "manager");
  await phone.getByRole("heading", { name: "Queue" }).waitFor();
  await phone.context().clearCookies();

  const reach = group(page, "Your colleagues' computers");
  await button(reach, "What to ask for").click();
  await form(page)
    .getByText(/SCX_PUBLIC_URL/)
    .waitFor();
  await page.keyboard.press("Escape");
  await button(reach, "Skip").click();

  await importExample(page);
  await page.getByRole("link", { name: /^Get started/ }).waitFor({ state: "detached" });
  await go(page, "Settings");
  await go(page, "the checklist");
  await button(page, "Give a cost").click();
  await form(page).getByRole("textbox").first().fill("25");
  await form(page).locator("[type=submit]").click();
  await page.getByText("Each step is done or skipped").waitFor();
  await expect.poll(() => page.getByText("Done", { exact: true }).count()).toBe(6);

  await propose(page, "SH-27-1043", { cost: "6,200", connector: "Our TMS" });
  const approval = await mailWith(`${url}/proposals/`);
  const card = await ok(api.get(`proposals/${approval.link.split("/").at(-1)}`));
  expect(card.approverObstacle.code).toBe("second_person_required");
  expect(approval.text).toContain("(America/New York)");
  expect(approval.text).not.toContain("UTC");
  await backOutOfMovingTheConnector(page, tms.url, card.action.caseId);
  expect((await ok(api.get(`proposals/${card.id}`))).status).toBe("ready_for_human_approval");

  await phone.goto(approval.link);
  await button(phone, "Sign in with Okta").click();
  await logIn(phone, "stranger");
  await phone.getByText("stranger@example.com has no account here").waitFor();
  await button(phone, "Try again").click();
  await logIn(phone, "manager");
  await phone.getByRole("button", { name: /^Approve/ }).waitFor();
  expect(phone.url()).toBe(approval.link);
  await phone.getByRole("button", { name: /^Approve/ }).click();
  const status = async () => (await ok(api.get(`cases/${card.action.caseId}`))).status;
  await expect.poll(status).toBe("resolved");
  expect([tms.orders().length, tms.ledger.bookings.length]).toEqual([1, 1]);
  expect((await ok(api.get(`proposals/${card.id}`))).decided.by.name).toBe("Duty manager");

  await page.goto(`${url}/settings#carriers`);
  await group(page, "Our TMS").getByText("Orders", { exact: true }).waitFor();
  expect(await page.content()).not.toContain("the-tms-token");
  await expectAccessible(page);

  await signInAsPasswordHolder(phone, url);
  await expectTimesInOwnZone(page, url);
  await bookByPhone(page);
  const { items } = await ok(api.get("cases?status=resolved"));
  expect(items.map((each) => each.shipmentReference).sort()).toEqual(["SH-27-1041", "SH-27-1043"]);
  await page.goto(link);
  await page.getByText("This link has been used.").waitFor();
});

async function createAdmin(page: Page, link: string) {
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
  await page.getByRole("link", { name: "Get started 7 left" }).waitFor();
}

async function describeCompany(page: Page) {
  await go(page, "Settings");
  await page.getByText("Not chosen yet, so UTC").waitFor();
  await toChecklist(page);
  await button(page, "Fill it in").click();
  const zone = form(page).getByRole("combobox", { name: "Time zone" });
  expect(await zone.inputValue()).toBe("Europe/Amsterdam");
  await box(page, "Company name").fill("Example Pumps");
  await zone.fill("new york");
  await page.getByRole("option", { name: "America/New York" }).click();
  await box(page, "Currency").selectOption("EUR");
  await button(form(page), "Save").click();
  await group(page, "Your company").getByText("America/New York").waitFor();
}

async function setUpMail(page: Page, port: number) {
  const mailbox = group(page, "Desk mailbox");
  await go(page, "Set up mail");
  await button(page, "Set up the mailbox").click();
  await form(page).getByLabel("Another mail server").check();
  await box(page, "The desk's e-mail address").fill("desk@example.com");
  await box(page, "Outgoing server").fill("127.0.0.1");
  await box(page, "Outgoing port").fill(`${port}`);
  await box(page, "Encryption").selectOption("Not encrypted");
  await box(page, "Password").fill("wrong-password");
  await box(page, "Fetch forwarders' replies").uncheck();
  await button(form(page), "Save and test").click();
  await mailbox.getByRole("alert").getByText("refused the user and password").waitFor();
  await mailbox.getByText("Not working").waitFor();

  await button(page, "Change").click();
  expect(await box(page, "Password").inputValue()).toBe("");
  await box(page, "Password").fill("right-password");
  await button(form(page), "Save and test").click();
  await page.getByText("A test was sent to admin@example.com.").waitFor();
  await mailbox.getByText("Example Pumps, desk@example.com").waitFor();
}

async function addConnector(page: Page, url: string) {
  await page.getByRole("tab", { name: "Carriers" }).click();
  await button(page, "Add a connector").click();
  await form(page).getByLabel("Your own TMS").check();
  await box(page, "Name").fill("Our TMS");
  await box(page, "Address").fill(url.replace("http://", ""));
  await box(page, "Token").fill("the-tms-token");
  await box(page, "Can it be asked").check();
  await button(form(page), "Save and test").click();
  await form(page).getByText("Address: give an address that starts with https://").waitFor();
  await expectAccessible(page);
  await box(page, "Address").fill(url);
  await button(form(page), "Save and test").click();
  await page.getByText("answers a look-up as it should. Nothing was booked.").waitFor();
}

/** The provider is another site, and knows only the redirect address that the screen shows. */
async function setUpSignIn(page: Page) {
  await page.getByRole("tab", { name: "Sign-in" }).click();
  await button(page, "Set up the company sign-in").click();
  await form(page).getByLabel("Okta", { exact: true }).check();
  const redirectUrl = await form(page).locator("code").innerText();
  const provider = await startProvider(redirectUrl, { host: "localhost" });
  onTestFinished(provider.close);
  for (const login of ["admin", "manager", "viewer", "stranger"]) {
    const email = `${login}@example.com`;
    provider.accounts[login] = { email, email_verified: true, name: `Duty ${login}` };
  }

  await box(page, "Your Okta address").fill(provider.issuer);
  await box(page, "Client ID").fill(client.clientId);
  await box(page, "Client secret").fill(client.clientSecret);
  await button(form(page), "Save and test").click();
  await page.getByText("Okta answers, and did not refuse").waitFor();
  await button(page, "Sign in with Okta yourself").click();
  await logIn(page, "admin");
  await button(page, "Turn passwords off").click();
  await button(form(page), "Turn them off").click();
  await page.getByText("They are off. Everybody signs in with Okta.").waitFor();
}

async function logIn(page: Page, login: string) {
  await page.getByLabel("Work account").fill(login);
  await button(page, "Next").click();
}

async function importExample(page: Page) {
  await go(page, "Import a sheet");
  await page.getByText("Nothing has been imported yet.").waitFor();
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), go(page, "CSV")]);
  const example = await readFile(await download.path(), "utf8");
  expect(example).toBe(await readFile("examples/shipments.csv", "utf8"));

  // The server is on the real clock, so the example's promises are kept in the future.
  const sheet = example.replaceAll(`${exampleYear}-`, `${nextYear}-`).replaceAll("USD", "EUR");
  const file = {
    name: download.suggestedFilename(),
    mimeType: "text/csv",
    buffer: Buffer.from(sheet),
  };
  await page.getByLabel("File to import").setInputFiles(file);
  const cases = page.getByRole("table", { name: "Cases that would open" });
  expect(await cases.locator("tbody td:first-child").first().innerText()).toBe("SH-27-1041");
  expect(await cases.locator("tbody tr").count()).toBe(4);
  expect(await page.getByLabel("Promised by").inputValue()).toBe("Promised Date");
  expect((await (await apiOf(page)).get("shipments")).body.total).toBe(0);
  await expectAccessible(page);

  await button(page, "Import").click();
  const outcome = page.getByRole("region", { name: "Imported" });
  expect(await outcome.innerText()).toMatch(/New shipments\s+10\s.*Cases opened\s+4\s/s);
  await expectAccessible(page);
}

async function propose(page: Page, shipment: string, { cost, connector }) {
  await page.getByRole("navigation").getByRole("link", { name: "Queue" }).click();
  await page.getByRole("row", { name: shipment }).getByRole("link").first().click();
  await button(page, "Enter a quote").first().click();
  await page.getByLabel("Provider").first().fill("Condor Air Cargo");
  await page.getByLabel("Extra cost").fill(cost);
  await page.getByLabel("Arrives on").fill(`${nextYear}-09-10`);
  await page.getByLabel("Booked through").selectOption(connector);
  await button(page, "Add the quote").click();
  await button(page, "Propose").click();
}

async function backOutOfMovingTheConnector(page: Page, url: string, caseId: string) {
  await go(page, "Settings");
  await page.getByRole("tab", { name: "Carriers" }).click();
  await button(group(page, "Our TMS"), "Change").click();
  await box(page, "Address").fill(`${url}/other`);
  await page
    .getByPlaceholder("Type it again, since the address has changed.")
    .fill("the-tms-token");
  await button(form(page), "Save and test").click();
  await form(page).getByLabel("Yes, it is the same").check();
  await button(form(page), "Save and test").click();
  await form(page).getByText("These cards are voided").waitFor();
  await form(page).getByRole("link", { name: caseId }).waitFor();
  await button(form(page), "Save anyway").click();
  await button(form(page), "Back").click();
}

async function signInAsPasswordHolder(page: Page, url: string) {
  await page.context().clearCookies();
  // The same server, under a name that makes it another site.
  const next = `//localhost:${new URL(url).port}/policy`;
  await page.goto(`${url}/sign-in?${new URLSearchParams({ next })}`);
  await button(page, "Sign in with Okta").click();
  await logIn(page, "viewer");
  await page.getByLabel("Your Exception Commander password").fill(password);
  await button(page, "Continue").click();
  await page.getByRole("heading", { name: "Queue" }).waitFor();
  expect(page.url()).toBe(`${url}/`);
}

async function expectTimesInOwnZone(page: Page, url: string) {
  const api = await apiOf(page);
  const { items } = await ok(api.get("cases?status=detected"));
  const { id } = items.find(({ shipmentReference }) => shipmentReference !== "SH-27-1041");
  const expired = {
    ...{ connector: "manual", mode: "air", unitsProtected: 1, expiresAt: "2026-01-05T02:00:00Z" },
    eta: `${nextYear}-09-10T09:00:00-05:00`,
    cost: { amount: "10.00", currency: "EUR" },
  };
  await ok(api.post(`cases/${id}/options`, expired));
  await page.goto(`${url}/cases/${id}`);
  await page.getByText("5 Jan 2026, 03:00 CET").first().waitFor();
  expect(await page.getByRole("main").innerText()).not.toMatch(/UTC|\dT\d\d:/);
}

async function bookByPhone(page: Page) {
  await propose(page, "SH-27-1041", { cost: "4,200", connector: "manual" });
  await button(page, "Approve EUR 4,200.00").click();
  await button(page, "Take it, and see what to order").click();
  await page.getByText("360 units of SH-27-1041 by air").first().waitFor();
  await button(page, "Record the carrier's answer").click();
  await form(page).getByRole("radio").first().check();
  await box(page, "The carrier's booking reference").fill("CAC-77120");
  await form(page).locator("[type=submit]").click();
  await page.getByText(/^rcpt_[0-9a-f]{20}$/).waitFor();
  expect(await page.getByRole("group", { name: "Receipt" }).innerText()).toContain("CAC-77120");
}
