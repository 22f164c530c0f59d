import { z } from "zod";
import type { Channel, NotificationSettings } from "../domain/notify/channel.ts";
import { noticeEvents } from "../domain/notify/notice.ts";
import { quoteWarningMinutesMax } from "../domain/notify/schedule.ts";
import { mailProbe, mailSender } from "../notify/mail.ts";
import { probeAddress } from "../notify/reach.ts";
import { slackSender } from "../notify/slack.ts";
import { webhookSender } from "../notify/webhook.ts";

const common = {
  events: z
    .array(z.enum(noticeEvents))
    .min(1, "must name an event. Leave it out for all of them")
    .default([...noticeEvents])
    .describe("What the channel is told of."),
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

const address = z.email("must be an e-mail address alone, such as desk@example.com");
const usualPorts = { starttls: 587, implicit: 465, none: 25 };
const thisMachine = ["localhost", "127.0.0.1", "::1"];

const email = z
  .strictObject({
    type: z
      .literal("email")
      .describe(
        "Mail over SMTP, one message to each recipient. The first such channel also carries " +
          "links that set a password. Bounces are not read.",
      ),
    host: z
      .union([z.hostname(), z.ipv6()], "must be a host name alone, with no scheme or port")
      .describe("The mail server."),
    port: z
      .int()
      .min(1)
      .max(65_535)
      .optional()
      .describe("By default 587, 465 or 25, according to `tls`."),
    tls: z
      .enum(["starttls", "implicit", "none"])
      .optional()
      .describe(
        "By default starttls, or implicit on port 465. It never falls back to clear text. " +
          "For a private certificate authority, set NODE_EXTRA_CA_CERTS.",
      ),
    user: z.string().min(1).optional().describe("The SMTP user. OAuth is not supported."),
    password: z
      .string()
      .min(1)
      .optional()
      .describe("With `tls` set to none, it is sent only to a relay on the same machine."),
    from: address.describe("The sender's address."),
    to: z.array(address).max(50).default([]).describe("Addresses that get every message."),
    toPeopleConcerned: z
      .boolean()
      .default(false)
      .describe(
        "Also write to the case's owner and to those who can act. For a card or an expiring quote, " +
          "that is whoever may approve it; with no card and no owner, every operator, manager and admin. " +
          "An unknown outcome or a mismatch goes to managers and admins, and for a booking to its " +
          "approver. A receipt goes to the proposer and the approver.",
      ),
    ...common,
  })
  .refine(
    ({ to, toPeopleConcerned }) => to.length > 0 || toPeopleConcerned,
    "would reach nobody. Give `to`, or set `toPeopleConcerned`",
  )
  .refine(
    ({ user, password }) => !user === !password,
    "needs both `user` and `password`, or neither",
  )
  .refine(
    ({ password, tls, host }) => !password || tls !== "none" || thisMachine.includes(host),
    "must not send a password to another machine with `tls` set to none",
  );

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

const channel = z.discriminatedUnion("type", [email, slack, webhook]);

/** The `notifications` section of the configuration file. */
export const notificationsConfig = z
  .strictObject({
    channels: z
      .record(z.string().regex(/^\w[\w.-]{0,59}$/), channel)
      .default({})
      .describe(
        "Channels, by name. What is waiting for one that is renamed or removed stays unsent.",
      ),
    quoteWarningMinutes: z
      .int()
      .min(1)
      .max(quoteWarningMinutesMax)
      .default(120)
      .describe(
        "How long before its expiry to warn, once, of a quote that is on a ready card, or that is " +
          "recommended and has not been denied. A snooze does not silence the warning.",
      ),
  })
  .transform(
    ({ channels, quoteWarningMinutes }): NotificationSettings => ({
      channels: Object.entries(channels).map(([name, given]) => channelFrom(name, given)),
      quoteWarningMinutes,
    }),
  );

function channelFrom(name: string, given: z.infer<typeof channel>): Channel {
  const { type, events, timeoutMs } = given;
  const profile = { name, type, events, timeoutMs };

  if (given.type === "email") {
    const { host, to, toPeopleConcerned } = given;
    const tls = given.tls ?? (given.port === usualPorts.implicit ? "implicit" : "starttls");
    const settings = { ...given, tls, port: given.port ?? usualPorts[tls] };
    return {
      profile: { ...profile, host, to, toPeopleConcerned },
      send: mailSender(settings),
      probe: mailProbe(settings),
    };
  }
  return {
    profile: { ...profile, host: new URL(given.url).hostname, to: [], toPeopleConcerned: false },
    send: given.type === "slack" ? slackSender(given) : webhookSender(given),
    probe: () => probeAddress(given.url, timeoutMs),
  };
}
