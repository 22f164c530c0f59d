import { expect, test } from "vitest";
import { caller, password } from "../support/http.ts";
import { ok, usd } from "../support/world.ts";
import { button, expectAccessible, openPage, openWorkspace } from "./support.ts";

const day = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

test("a card that nobody may approve finds a way, and a leaver's cases find an owner", async () => {
  const [{ page, url, admin }, theirs] = await Promise.all([openWorkspace(), openPage()]);
  async function invite(role: string, post) {
    const { link } = await ok(admin.post("invitations", { email: `${role}@example.com`, role }));
    return post({ token: link.split("#")[1], password, name: `The ${role}` });
  }
  const manager = caller(url);
  const { user: boss } = await invite("manager", (body) => ok(manager.post("join", body)));
  const joined = await invite("operator", (data) =>
    theirs.request.post(`${url}/api/v1/join`, { data }),
  );
  const { user: operator } = await joined.json();

  const lines = [{ units: 240, promisedBy: day(10) }];
  const shipment = { reference: "S-1", eta: day(20), lines };
  const { openCaseId: caseId } = await ok(admin.post("shipments", shipment));
  const terms = { connector: "manual", mode: "air", eta: day(5), unitsProtected: 240 };
  const option = await ok(admin.post(`cases/${caseId}/options`, { ...terms, cost: usd(8000) }));
  const { version: expectedVersion } = await ok(admin.get(`cases/${caseId}`));
  const choice = { optionId: option.id, expectedVersion, reason: "The customer asked." };
  const card = await ok(admin.post(`cases/${caseId}/proposals`, choice));

  await page.goto(`${url}/proposals/${card.id}`);
  await page.getByText(/Nobody can approve it as it stands. Have a colleague/).waitFor();
  await theirs.goto(`${url}/proposals/${card.id}`);
  await button(theirs, "Propose it myself").click();
  await theirs.getByText(/The manager can approve it/).waitFor();
  const again = await ok(manager.get(`proposals/${theirs.url().split("/").at(-1)}`));
  const decision = { decision: "approve", digest: again.digest };
  await ok(manager.post(`proposals/${again.id}/decision`, decision));

  await page.goto(`${url}/imports`);
  const buffer = Buffer.from(`Reference,Units,Promised by,ETA\nS-1,240,${day(10)},${day(25)}`);
  await page.locator("[type=file]").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer });
  await page.getByText("This would stop 1 approved order").waitFor();

  await ok(admin.post("cases/assignments", { cases: [{ id: caseId }], ownerId: operator.id }));
  const cover = { deputyId: operator.id, awayUntil: null };
  await ok(manager.put(`colleagues/${boss.id}/absence`, cover));
  await page.getByRole("link", { name: "Users" }).click();
  await button(page, "Manage operator@example.com").click();
  await page.getByRole("menuitem", { name: "Disable" }).click();
  await page.getByText("The operator is the deputy of The manager.").waitFor();
  await page.getByLabel("Who takes their 1 unfinished case?").selectOption("The manager");
  await expectAccessible(page);
  await button(page.getByRole("dialog"), "Disable").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await ok(admin.get(`cases/${caseId}`))).owner.id).toBe(boss.id);

  await ok(admin.put(`users/${boss.id}/disabled`, { disabled: true }));
  await page.goto(url);
  await page.getByText("The manager has left").filter({ visible: true }).waitFor();
});

test("the currency can follow a cost of lateness, and the audit trail says what changed", async () => {
  const { page, url, admin } = await openWorkspace();
  const { version, ...terms } = await ok(admin.get("policy"));
  const latenessCosts = { default: { basis: "per_unit", amount: usd(25) }, customers: [] };
  await ok(admin.put("policy", { ...terms, latenessCosts, expectedVersion: version }));

  await page.goto(`${url}/get-started`);
  await button(page, "Fill it in").click();
  await page.getByLabel(/^Company name/).fill("Example Pumps");
  await page.getByLabel(/^Currency/).selectOption("EUR");
  await page.getByLabel("What 1 USD is worth in EUR").fill("0.92");
  await button(page, "Save").click();
  await page.getByText("Example Pumps works in EUR").waitFor();

  await page.getByRole("link", { name: "Audit" }).click();
  await page.getByText(/Operator limit: USD.5,000.00 → EUR.5,000.00/).waitFor();
  expect(await ok(admin.get("policy"))).toMatchObject({
    latenessCosts,
    exchangeRates: { USD: "0.92" },
  });
});
