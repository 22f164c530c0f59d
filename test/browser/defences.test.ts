import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../notify/receivers.ts";
import { password } from "../support/http.ts";
import { apiOf, button, expectAccessible, openDemo, openWorkspace } from "./support.ts";

/** Another port is another origin but the same site, so the browser does send it the cookie. */
async function pageElsewhere(page, html) {
  const site = await startReceiver();
  site.answerWith((response) => response.setHeader("content-type", "text/html").end(html));
  const other = await page.context().newPage();
  await other.goto(site.url);
  return other;
}

/** A context with the same cookie, in which a breach of the policy is expected and is no fault. */
async function unwatchedPage(page) {
  const storageState = await page.context().storageState();
  const context = await page.context().browser().newContext({ storageState });
  onTestFinished(() => context.close());
  return context.newPage();
}

test("another origin's page cannot approve a card, read it or frame the console", async () => {
  const { page, url } = await openDemo();
  const api = await apiOf(page);
  const proposal = { optionId: "OPT-071-B", expectedVersion: 3 };
  const { id, digest } = (await api.post("cases/SCX-2026-071/proposals", proposal)).body;
  const target = `${url}/api/v1/proposals/${id}/decision`;
  const body = JSON.stringify({ decision: "approve", digest });

  const unwatched = await unwatchedPage(page);
  const framing = unwatched.context().waitForEvent("requestfailed");
  const other = await pageElsewhere(
    unwatched,
    `<iframe src="${url}/cases/SCX-2026-071"></iframe>
     <form method="post" enctype="text/plain" action="${target}">
       <input type="hidden" name='${body.slice(0, -1)},"padding":"' value='"}'>
       <button>Send</button>
     </form>`,
  );
  expect((await framing).url()).toBe(`${url}/cases/SCX-2026-071`);
  expect((await framing).failure().errorText).toBe("net::ERR_BLOCKED_BY_RESPONSE");

  const attempt = (address, options) =>
    other.evaluate(
      ([to, init]) =>
        fetch(to, { credentials: "include", ...init }).then(
          ({ type }) => type,
          () => "blocked",
        ),
      [address, options],
    );
  const headers = { "content-type": "application/json" };
  expect(await attempt(`${url}/api/v1/proposals/${id}`, {})).toBe("blocked");
  expect(await attempt(target, { method: "POST", headers, body })).toBe("blocked");
  await attempt(target, { method: "POST", mode: "no-cors", body });

  const [answer] = await Promise.all([
    other.waitForResponse(target),
    button(other, "Send").click(),
  ]);
  expect((await answer.request().allHeaders()).cookie).toContain("session_token");
  expect(await answer.json()).toMatchObject({ status: 403, code: "cross_origin_request" });
  expect((await api.get("cases/SCX-2026-071")).body.bookings).toEqual([]);
  expect((await api.get("demo/ledger")).body.bookings).toEqual([]);

  // The same request from the console's own page books, so it was only the origin that was wrong.
  await page.evaluate(([to, init]) => fetch(to, init), [target, { method: "POST", headers, body }]);
  await expect.poll(async () => (await api.get("demo/ledger")).body.bookings).toHaveLength(1);
});

test("markup that is injected into the console runs no script, and sends nothing away", async () => {
  const { page: signedIn, url } = await openWorkspace();
  const elsewhere = await startReceiver();
  const page = await unwatchedPage(signedIn);
  await page.goto(url);
  await page.getByRole("heading", { name: "Queue" }).waitFor();

  await page.evaluate((away) => {
    window.breaches = [];
    document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) =>
      window.breaches.push(effectiveDirective),
    );
    const markup = `<script>window.ran = true</script>
      <script src="${away}"></script>
      <img src="${away}" onerror="window.ran = true">`;
    document.body.append(document.createRange().createContextualFragment(markup));
  }, elsewhere.url);

  await expect
    .poll(() => page.evaluate(() => window.breaches.toSorted()))
    .toEqual(["img-src", "script-src-attr", "script-src-elem", "script-src-elem"]);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(elsewhere.requests).toEqual([]);
});

test("after ten wrong passwords, even the right one is told to wait", async () => {
  const { page, url } = await openWorkspace();
  await page.context().clearCookies();
  await page.goto(`${url}/sign-in`);
  await page.getByLabel("E-mail").fill("admin@example.com");

  async function tryPassword(text) {
    await page.getByLabel("Password", { exact: true }).fill(text);
    const [answer] = await Promise.all([
      page.waitForResponse(/sign-in$/),
      button(page, "Sign in").click(),
    ]);
    return answer.status();
  }
  for (let count = 0; count < 10; count += 1) expect(await tryPassword(`guess ${count}`)).toBe(401);
  expect(await tryPassword(password)).toBe(429);

  await page
    .getByRole("alert")
    .getByText(/^Too many wrong passwords\. Wait \d+ minutes\.$/)
    .waitFor();
  expect(await page.context().cookies()).toEqual([]);
  await expectAccessible(page);
});
