import { expect, test } from "vitest";
import { caller, password } from "../support/http.ts";
import { button, expectAccessible, openPage, openWorkspace } from "./support.ts";

const heading = (page, name) => page.getByRole("heading", { name, exact: true, level: 1 });

async function signIn(page, email, secret = password) {
  await page.getByLabel("E-mail").fill(email);
  await page.getByLabel(/^Password/).fill(secret);
  await button(page, "Sign in").click();
}

async function manage(page, email, choice) {
  await button(page, `Manage ${email}`).click();
  await page.getByRole("menuitem", { name: choice }).click();
  return page.getByRole("dialog");
}

async function takeSecret(page) {
  const dialog = page.getByRole("dialog").filter({ hasText: "shown only this once" });
  const secret = await dialog.locator("code").last().innerText();
  await expectAccessible(page);
  await button(dialog, "Done").click();
  await dialog.waitFor({ state: "detached" });
  expect(await page.content()).not.toContain(secret);
  return secret;
}

test("a person is invited as a viewer, made an operator, and disabled", async () => {
  const [{ page, url }, theirs] = await Promise.all([openWorkspace(), openPage()]);
  const email = "desk@example.com";
  await page.getByRole("link", { name: "Users" }).click();
  await button(page, "Invite a person").click();
  await page.getByLabel("E-mail").fill(email);
  await page.getByRole("radio", { name: "Viewer" }).check();
  await expectAccessible(page);
  await button(page, "Create the link").click();
  const link = await takeSecret(page);
  await page.getByRole("table", { name: "Invitations" }).getByText(email).waitFor();
  await expectAccessible(page);

  await theirs.goto(link);
  await theirs.getByText("You are invited with the role viewer.").waitFor();
  await theirs.getByLabel("Your name").fill("Night desk");
  await theirs.getByLabel("New password").fill(password);
  await theirs.getByLabel("Repeat it").fill(password);
  await button(theirs, "Join").click();
  await heading(theirs, "Queue").waitFor();
  expect(await theirs.getByRole("link", { name: "Users" }).count()).toBe(0);
  await theirs.goto(`${url}/users`);
  await theirs.getByText("For admins only").waitFor();
  await theirs.goto(`${url}/policy`);
  await heading(theirs, "Policy").waitFor();
  expect(await theirs.getByRole("button", { name: /Change|Pause/ }).count()).toBe(0);
  await theirs.goto(`${url}/imports`);
  await heading(theirs, "Import").waitFor();
  expect(await theirs.getByLabel("File to import").count()).toBe(0);

  await page.reload();
  const roleDialog = await manage(page, email, "Change role");
  await roleDialog.getByRole("radio", { name: "Operator" }).check();
  await button(roleDialog, "Change the role").click();
  await page.getByRole("row", { name: /Night desk.*Operator/ }).waitFor();
  await theirs.reload();
  await theirs.getByText("Drop a file here").waitFor();

  await button(await manage(page, email, "Disable"), "Disable").click();
  await heading(theirs, "Sign in").waitFor();

  await button(await manage(page, "admin@example.com", "Disable"), "Disable").click();
  await page.getByText(/is the last admin who can sign in/).waitFor();
});

test("a withdrawn link says so, and an integration's token works until it is revoked", async () => {
  const { page, url, admin } = await openWorkspace();
  const { link } = (await admin.post("invitations", { email: "a@example.com", role: "viewer" }))
    .body;
  await page.goto(`${url}/users`);
  await button(page, "Withdraw").click();
  await page.getByRole("table", { name: "Invitations" }).waitFor({ state: "detached" });

  await button(page, "Add an integration").click();
  await page.getByLabel("Name").fill("Warehouse feed");
  await page.getByLabel("E-mail").fill("feed@example.com");
  await button(page, "Add it").click();
  await page.getByLabel("What it is for").fill("Nightly export");
  await button(page, "Create the token").click();
  const feed = caller(url, { authorization: `Bearer ${await takeSecret(page)}` });
  expect((await feed.get("me")).body.user.role).toBe("integration");

  await page.goto(`${url}/account`);
  await page.getByText("There are none.").waitFor();
  await page.goto(`${url}/users`);
  await button(page, "Revoke").click();
  await button(page, "Revoke the token").click();
  await page.getByText("There are none.").waitFor();
  expect((await feed.get("me")).status).toBe(401);

  await page.goto(link);
  await page.getByText("This link was withdrawn or replaced.").waitFor();
  await expectAccessible(page);
});

test("a double click, or a repeat after a lost answer, makes one token", async () => {
  const { page, url, admin } = await openWorkspace();
  const keys = [];
  await page.route("**/api/v1/tokens", async (route) => {
    keys.push(route.request().headers()["idempotency-key"]);
    const response = await route.fetch();
    await (keys.length === 1 ? route.abort() : route.fulfill({ response }));
  });
  async function fillIn() {
    await button(page, "New token").click();
    await page.getByLabel("What it is for").fill("Laptop");
    return button(page, "Create the token");
  }
  await page.goto(`${url}/account`);
  const submit = await fillIn();
  await submit.click();
  await page.getByText("The server did not answer.").waitFor();
  await submit.click();
  const first = await takeSecret(page);
  expect([keys.length, new Set(keys).size, (await admin.get("tokens")).body.total]).toEqual([
    2, 1, 1,
  ]);

  // Both in one turn, so that the button has had no time to disable itself.
  await (await fillIn()).evaluate((element) => [element.click(), element.click()]);
  expect(await takeSecret(page)).not.toBe(first);
  expect([new Set(keys).size, (await admin.get("tokens")).body.total]).toEqual([2, 2]);
});

test("removing a person shows their integration tokens, and ends those not taken over", async () => {
  const { page, url, admin } = await openWorkspace();
  const email = "it@example.com";
  const { link } = (await admin.post("invitations", { email, role: "admin" })).body;
  const leaver = caller(url);
  await leaver.post("join", { token: link.split("#")[1], password });
  const erp = (await leaver.post("users", { email: "erp@example.com", role: "integration" })).body;
  const feeds = [];
  for (const name of ["Nightly export", "Trial"]) {
    const { secret } = (await leaver.post("tokens", { name, userId: erp.id })).body;
    feeds.push(caller(url, { authorization: `Bearer ${secret}` }));
  }

  await page.goto(`${url}/users`);
  await page.getByRole("row", { name: /it@example.com.*Let in by First admin/ }).waitFor();
  const dialog = await manage(page, email, "Disable");
  await dialog.getByRole("checkbox", { name: "Nightly export" }).check();
  await expectAccessible(page);
  await button(dialog, "Disable").click();
  await dialog.waitFor({ state: "detached" });
  const answers = await Promise.all(feeds.map((feed) => feed.get("me")));
  expect(answers.map(({ status }) => status)).toEqual([200, 401]);
});

test("a user makes a token, changes their password, and signs in where they were going", async () => {
  const { page, url } = await openWorkspace();
  await page.getByRole("button", { name: /First admin/ }).click();
  await page.getByRole("menuitem", { name: "Your account" }).click();
  await button(page, "New token").click();
  await page.getByLabel("What it is for").fill("Laptop");
  await button(page, "Create the token").click();
  const script = caller(url, { authorization: `Bearer ${await takeSecret(page)}` });
  await page.getByRole("cell", { name: "Laptop" }).waitFor();
  await expectAccessible(page);

  const changed = "another long password";
  await button(page, "Change password").click();
  await page.getByLabel("Current password").fill("not the password");
  await page.getByLabel("New password").fill(changed);
  await page.getByLabel("Repeat it").fill(changed);
  await button(page, "Change the password").click();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await page.getByLabel("Current password").fill(password);
  await button(page, "Change the password").click();
  await page.getByText("Your password is changed.").waitFor();
  expect((await script.get("me")).status).toBe(200);

  await page.getByRole("button", { name: /First admin/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await heading(page, "Sign in").waitFor();
  await page.goto(`${url}/policy`);
  await signIn(page, "admin@example.com");
  await page.getByText(/The e-mail address or password is wrong/).waitFor();
  await expectAccessible(page);
  await signIn(page, "admin@example.com", changed);
  await heading(page, "Policy").waitFor();
});

test("a sign-in link cannot send anybody on to another origin", async () => {
  const { page, url } = await openWorkspace();
  // The same server, under a name that makes it another origin.
  const elsewhere = `//localhost:${new URL(url).port}/policy`;
  for (const next of [elsewhere, `http:${elsewhere}`, `/\\${elsewhere.slice(2)}`, "javascript:0"]) {
    await page.goto(`${url}/sign-in?${new URLSearchParams({ next })}`);
    await signIn(page, "admin@example.com");
    await heading(page, "Queue").waitFor();
    expect(page.url()).toBe(`${url}/`);
  }
});

test("after a restore an admin ticks who comes back, and a demotion offers the tokens", async () => {
  const { page, url, admin } = await openWorkspace();
  const add = async (email, role) => (await admin.post("users", { email, role })).body;
  const [stayer] = [await add("ana@example.com", "manager"), await add("ben@example.com", "admin")];
  const token = { id: "tok_1", name: "ERP feed" };
  await page.route(/integration-tokens$/, (route) => route.fulfill({ json: { items: [token] } }));
  await page.route(/v1\/users\?/, async (route) => {
    const json = await (await route.fetch()).json();
    for (const user of json.items) user.isHeld = !user.hasPassword;
    await route.fulfill({ json });
  });
  await page.goto(`${url}/users`);

  await button(page, "Let accounts back in").click();
  await page.getByLabel("ana@example.com (manager)").check();
  await expectAccessible(page);
  const [answer] = await Promise.all([
    page.waitForResponse(/readmission$/),
    button(page, "Let them back in").click(),
  ]);
  expect((await answer.json()).items).toMatchObject([{ id: stayer.id }]);

  const dialog = await manage(page, "ben@example.com", "Change role");
  await dialog.getByRole("radio", { name: /^Viewer/ }).check();
  await dialog.getByLabel("ERP feed").check();
  const [request] = await Promise.all([
    page.waitForRequest(/role$/),
    button(dialog, "Change the role").click(),
  ]);
  expect(request.postDataJSON()).toEqual({ role: "viewer", handOver: [token.id] });
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
