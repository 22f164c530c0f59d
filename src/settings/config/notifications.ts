import { z } from "zod";
import type { AddressGuard } from "../../carriers/address-guard.ts";
import type { Channel, NotificationSettings } from "../../domain/notify/channel.ts";
import { channelEvents } from "../../domain/notify/channel.ts";
import { noticeEvents } from "../../domain/notify/notice.ts";
import { quoteWarningMinutesMax } from "../../domain/notify/schedule.ts";
import { probeAddress } from "../../notify/reach.ts";
import { slackSender } from "../../notify/slack.ts";
import { webhookSender } from "../../notify/webhook.ts";
import { mailAccountConfig, mailAddress, openMailAccount } from "./mail.ts";

const common = {
  events: z
    .array(z.enum(channelEvents))
    .min(1, "must name an event. Leave it out for those of cards, expiring quotes and bookings")
    .default([...noticeEvents])
    .describe("What the channel is told of. `approval.decided` also tells of stopped orders."),
  timeoutMs: z
    .int()
    .min(1)
    .max(60_000)
    .default(10_000)
    .describe("How long one attempt to send may last."),
};

const url = z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
  const { username, password } = new URL(text);
  return !username && !password;
}, "must have no user or password");

export const recipients = z.array(mailAddress).max(50);
export const quoteWarningMinutesUsual = 120;

const email = mailAccountConfig.safeExtend({
  to: recipients.default([]).describe("Addresses that get every message."),
  toPeopleConcerned: z
    .boolean()
    .default(false)
    .describe(
      "Also write to the case's owner and to those who can act. For a card or an expiring quote, " +
        "that is whoever may approve it; with no card and no owner, every operator, manager and admin. " +
        "An unknown outcome or a mismatch goes to managers and admins, and for a booking to its " +
        "approver. A receipt goes to the proposer and the approver. People also get news of " +
        "cases and a digest, whatever `events` says. Each chooses on their account page.",
    ),
  ...common,
});

const slack = z.strictObject({
  type: z.literal("slack").describe("Messages in Slack. Typed text cannot mention anyone."),
  url: url.describe("The address of a Slack incoming webhook."),
  ...common,
});

const secretHint = "must be whsec_ and then at least 24 bytes in Base64";
const webhook = z.strictObject({
  type: z.literal("webhook").describe("JSON, signed as Standard Webhooks specifies."),
  url: url.describe("Where to post. Redirects are not followed."),
  secret: z
    .string()
    .transform((secret) => secret.replace(/^whsec_/, ""))
    .pipe(z.base64({ error: secretHint, abort: true }))
    .refine((key) => Buffer.from(key, "base64").length >= 24, secretHint)
    .describe('Make one with: echo "whsec_$(openssl rand -base64 32)"'),
  ...common,
});

export const channelConfig = z.discriminatedUnion("type", [email, slack, webhook]);

/** The `notifications` section of the configuration file. */
export const notificationsConfig = z
  .strictObject({
    channels: z
      .record(z.string().regex(/^\w[\w.-]{0,59}$/), channelConfig)
      .default({})
      .describe(
        "Channels, by name. What is waiting for one that is renamed or removed stays unsent.",
      ),
    quoteWarningMinutes: z
      .int()
      .min(1)
      .max(quoteWarningMinutesMax)
      .default(quoteWarningMinutesUsual)
      .describe(
        "How long before its expiry to warn, once, of a quote that is on a ready card, or that is " +
          "recommended and has not been denied. A snooze does not silence the warning.",
      ),
  })
  .superRefine(({ channels }, context) => {
    const mail = Object.entries(channels).flatMap(([name, given]) =>
      given.type === "email" ? { name, ...given } : [],
    );
    // The first is the desk's mailbox, which is of use with no recipients.
    for (const { name, to, toPeopleConcerned, imap } of mail.slice(1)) {
      const refuse = (message: string) =>
        context.addIssue({ code: "custom", path: ["channels", name], message });
      if (imap) refuse("has `imap`, but replies are read only from the first e-mail channel");
      if (to.length === 0 && !toPeopleConcerned) {
        refuse("would reach nobody. Give `to`, or set `toPeopleConcerned`");
      }
    }
  })
  .transform(
    ({ channels, quoteWarningMinutes }): NotificationSettings => ({
      channels: Object.entries(channels).map(([name, given]) => channelFrom(name, given)),
      quoteWarningMinutes,
    }),
  );

export function channelFrom(
  name: string,
  given: z.infer<typeof channelConfig>,
  guard?: AddressGuard,
): Channel {
  const { type, events, timeoutMs } = given;
  const profile = { name, type, events, timeoutMs };

  if (given.type === "email") {
    const { to, toPeopleConcerned } = given;
    const { host, ...account } = openMailAccount(given, timeoutMs, guard);
    return { profile: { ...profile, host, to, toPeopleConcerned }, ...account };
  }
  return {
    profile: { ...profile, host: new URL(given.url).hostname, to: [], toPeopleConcerned: false },
    send: given.type === "slack" ? slackSender(given, guard) : webhookSender(given, guard),
    probe: () => probeAddress(given.url, timeoutMs, guard),
  };
}
