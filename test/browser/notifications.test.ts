import { expect, test } from "vitest";
import { drawUpCard, openCase } from "../chaos/paperwork.ts";
import { secretPath, startMailServer, startReceiver } from "../notify/receivers.ts";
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
  await expect.poll(() => section("Messages").getByText("Delivered").count()).toBe(2);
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
