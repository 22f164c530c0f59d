import { z } from "zod";
import type { Channel, NotificationSettings } from "../domain/notify/channel.ts";
import { noticeEvents } from "../domain/notify/notice.ts";
import { quoteWarningMinutesMax } from "../domain/notify/schedule.ts";
import { mailProbe, mailSender } from "../notify/mail.ts";
import { reach } from "../notify/reach.ts";
import { slackSender } from "../notify/slack.ts";
import { webhookSender } from "../notify/webhook.ts";

const common = {
  events: z
    .array(z.enum(noticeEvents))
    .min(1, "must name an event. Leave it out for all of them")
    .default([...noticeEvents]),
  timeoutMs: z.int().min(1).max(60_000).default(10_000),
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
    type: z.literal("email"),
    host: z.union([z.hostname(), z.ipv6()], "must be a host name alone, with no scheme or port"),
    port: z.int().min(1).max(65_535).optional(),
    tls: z.enum(["starttls", "implicit", "none"]).optional(),
    user: z.string().min(1).optional(),
    password: z.string().min(1).optional(),
    from: address,
    to: z.array(address).max(50).default([]),
    toPeopleConcerned: z.boolean().default(false),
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

const slack = z.strictObject({ type: z.literal("slack"), url, ...common });

const secretHint = "must be whsec_ and then at least 24 bytes in Base64";
const webhook = z.strictObject({
  type: z.literal("webhook"),
  url,
  secret: z
    .string()
    .transform((secret) => secret.replace(/^whsec_/, ""))
    .pipe(z.base64({ error: secretHint, abort: true }))
    .refine((key) => Buffer.from(key, "base64").length >= 24, secretHint),
  ...common,
});

const channel = z.discriminatedUnion("type", [email, slack, webhook]);

/** The `notifications` section of the configuration file. */
export const notificationsConfig = z
  .strictObject({
    channels: z.record(z.string().regex(/^\w[\w.-]{0,59}$/), channel).default({}),
    quoteWarningMinutes: z.int().min(1).max(quoteWarningMinutesMax).default(120),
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
    probe: () => reach(given.url, timeoutMs),
  };
}
