import { expect, test } from "vitest";
import { drawUpCard, openCase } from "../chaos/paperwork.ts";
import { secretPath, startMailServer, startReceiver } from "../notify/receivers.ts";
import { lateVessel } from "../support/late-vessel.ts";
import { ok } from "../support/world.ts";
import { actAs, button, configFile, expectAccessible, openDemo, openWorkspace } from "./support.ts";

test("an admin tests the channels, sees what is stuck and why, and follows a mail to its card", async () => {
  const [mail, slack, hook] = [
    await startMailServer(),
    await startReceiver(),
    await startReceiver(),
  ];
  slack.answerWith((response) => response.writeHead(410).end("channel_is_archived"));
  const channels = {
    mail: mail.asChannel({ toPeopleConcerned: true }),
    chat: slack.asSlack(),
    erp: hook.asWebhook({ events: ["booking.booked", "booking.mismatch"] }),
  };
  const SCX_CONFIG = await configFile({ notifications: { channels } });
  const { page, admin } = await openWorkspace({ SCX_CONFIG });
  const section = (name: string) => page.getByRole("region", { name, exact: true });

  await page.getByRole("link", { name: "Notifications" }).click();
  await page.getByText("No messages yet").waitFor();
  await button(section("mail"), "Send a test").click();
  await page.getByText("The test was delivered to admin@example.com, desk@example.com.").waitFor();
  await button(section("chat"), "Send a test").click();
  await page.getByText(/did not get through.*archived/).waitFor();

  const send = (route: string, body) => ok(admin.send(...route.split(" "), body));
  const card = await drawUpCard(send, await openCase(send, "S-1"), "manual");
  const stuck = section("Messages").getByRole("row").filter({ hasText: "archived" });
  await stuck.waitFor();
  // The proposer is not told of their own card, so only the desk's address is.
  await expect.poll(() => section("Messages").getByText("Delivered").count()).toBe(1);
  expect(await page.content()).not.toContain(secretPath);
  await expectAccessible(page);

  await button(stuck, "Withdraw").click();
  await button(page, "Withdraw it").click();
  await page.getByText("Withdrawn by First admin.").waitFor();
  await page.getByRole("radiogroup", { name: "Show" }).getByText("Waiting").click();
  await page.getByText("Nothing is waiting").waitFor();

  await page.goto(/http\S+/.exec(mail.mails.at(-1).text)[0]);
  await page.getByRole("button", { name: /^Approve/ }).waitFor();
  expect((await send(`GET proposals/${card.id}`)).status).toBe("ready_for_human_approval");
});

test("a person chooses their e-mails, and gets news and a digest once mail is set up", async () => {
  const [mail, slack] = [await startMailServer(), await startReceiver()];
  slack.answerWith((response) => response.writeHead(410).end());
  const { page, admin, db, url } = await openWorkspace({
    SCX_ALLOW_PRIVATE_ADDRESSES: "127.0.0.1",
  });
  await page.goto(`${url}/account#notifications`);
  await page.getByText("Nothing is sent yet, because mail is not set up").waitFor();
  await page.getByRole("checkbox", { name: "A case is assigned to me" }).uncheck();
  await page.getByRole("checkbox", { name: "Sat" }).check();
  await page.getByLabel("At", { exact: true }).selectOption("06:00");
  await page.getByRole("combobox", { name: "Your time zone" }).fill("Tokyo");
  await page.getByRole("option", { name: "Asia/Tokyo" }).click();
  await button(page, "Save").click();
  await page.getByText("Your choices are saved.").waitFor();
  expect((await ok(admin.get("me/notifications"))).choices).toMatchObject({
    ...{ cases: "all", assignments: false, replies: true },
    ...{ digestHour: 6, digestDays: [1, 2, 3, 4, 5, 6], timeZone: "Asia/Tokyo" },
  });
  await expectAccessible(page);

  const save = (section, name, kind, answers) =>
    ok(
      admin.post("settings/changes", {
        section,
        name,
        form: { kind, answers },
        expectedVersion: 0,
      }),
    );
  await save("mail", undefined, "password", {
    ...{ from: "desk@example.com", fromName: "Desk", host: "127.0.0.1", port: mail.port },
    ...{ tls: "none", signsIn: false, fetchesReplies: false },
  });
  await save("channels", "Night shift", "slack", { url: slack.url, events: ["booking.booked"] });
  await ok(admin.post("settings/tests", { section: "channels", name: "Night shift" }));

  const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  const { incident } = await lateVessel(admin, day, { size: 3 });
  await lateVessel(admin, day, {
    size: 1,
    fieldsOf: () => ({ line: { customer: "<b>Tools</b>" } }),
  });
  // As if a feed had brought them a while ago, and then the morning had come.
  await db
    .updateTable("news")
    .set({ actor_id: "system", at: new Date(0) })
    .execute();
  await expect.poll(() => mail.mails.length).toBe(1);
  await expect.poll(() => db.selectFrom("digests").selectAll().execute()).toHaveLength(1);
  await db
    .updateTable("digests")
    .set({ due_at: new Date(Date.now() - 60_000) })
    .execute();
  await expect.poll(() => mail.mails.length).toBe(2);

  const [news, digest] = mail.mails;
  expect([news.subject, news.deliveredTo]).toEqual(["4 new cases", ["admin@example.com"]]);
  expect(news.html).toContain("&lt;b&gt;Tools&lt;/b&gt;");
  expect(digest.subject).toMatch(/: 4 cases to work on, 1 thing not working$/);
  expect(digest.text).toMatch(/\(Asia\/Tokyo\).*Night shift: .*archived/s);

  await page.goto(/http\S+incident=\S+/.exec(news.text)[0]);
  await page.getByText(`One incident: 3 aboard ${incident}`).waitFor();
  await page.goto(/e-mailed about: (\S+)/.exec(digest.text)[1]);
  await page.getByText(/Next digest: \w+,? 06:00 \(Asia\/Tokyo\)/).waitFor();
});

test("in the demo, a customer update can be copied, and no notification is sent", async () => {
  const { page } = await openDemo({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("link", { name: "SCX-2026-071" }).click();
  await button(page, "Tell the customer").click();
  await button(page, "Copy the message").click();
  await button(page, "Copied").waitFor();

  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/240 units promised for .*: expected on .* late\./);
  expect(copied).not.toMatch(/USD|premium|policy/i);
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await actAs(page, "Admin");
  await page.getByRole("link", { name: "Notifications" }).click();
  await page.getByText("The demo sends nothing").waitFor();
  await expectAccessible(page);
});
