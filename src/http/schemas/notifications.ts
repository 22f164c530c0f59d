import { z } from "zod";
import { mailStandings } from "../../desk/notifications/choices.ts";
import { channelEvents, channelTypes } from "../../domain/notify/channel.ts";
import { caseScopes, deskSubjects } from "../../domain/notify/choices.ts";
import { deliveryStatuses } from "../../domain/notify/schedule.ts";
import { isTimeZone } from "../../domain/time.ts";
import { instant } from "./common.ts";

const event = z.enum(channelEvents).meta({ id: "NotificationEvent" });

const channel = z
  .object({
    name: z.string(),
    type: z.enum(channelTypes),
    host: z.string().describe("The rest of the address is never shown."),
    events: z.array(event),
    to: z.array(z.string()),
    toPeopleConcerned: z.boolean(),
    waiting: z.int(),
    isFailing: z.boolean().describe("The last attempt did not get through."),
    lastDeliveredAt: instant.nullable(),
    lastError: z.object({ message: z.string(), at: instant }).nullable(),
  })
  .meta({ id: "NotificationChannel" });

export const channels = z.object({
  publicUrl: z.string().nullable().describe("Where the links in messages lead."),
  linksAreLocal: z.boolean().describe("They open only on the computer that runs the desk."),
  channels: z.array(channel),
});

export const testResult = z.object({
  delivered: z.boolean(),
  reached: z.array(z.string()).describe("The mail addresses for which it was taken."),
  error: z.string().nullable(),
  inbox: z
    .object({ error: z.string().nullable() })
    .optional()
    .describe("Whether the folder of replies could be opened, for a channel with `imap`."),
});

export const notification = z
  .object({
    id: z.string().describe("The receiver is given the same id on every attempt."),
    event,
    at: instant,
    caseId: z.string().describe("The most urgent, where it tells of several. Empty where of none."),
    title: z.string(),
    channel: z.string(),
    recipient: z.string().nullable(),
    status: z.enum(deliveryStatuses),
    attempts: z.int(),
    dueAt: instant.nullable().describe("The next attempt."),
    endedAt: instant.nullable(),
    remark: z.string().nullable().describe("The last error, or anything unusual in how it ended."),
  })
  .meta({ id: "Notification" });

const choices = z.strictObject({
  cases: z.enum(caseScopes).describe("Cases that are new or have got worse."),
  assignments: z.boolean(),
  replies: z.boolean(),
  decisions: z.boolean().describe("Your own card was approved or denied."),
  approvals: z.boolean(),
  deadlines: z.boolean(),
  bookings: z.boolean(),
  digest: z.boolean(),
  digestHour: z.int().min(0).max(23),
  digestDays: z.array(z.int().min(1).max(7)).min(1).max(7).describe("Monday is 1."),
  timeZone: z
    .string()
    .max(100)
    .refine(isTimeZone, "must be an IANA zone, such as Europe/Paris")
    .nullable()
    .describe("Null follows the workspace's."),
});

export const changedChoices = choices.partial();

export const myNotifications = z
  .object({
    choices,
    subjects: z.array(z.enum(deskSubjects)).describe("Those that can reach you."),
    workspaceTimeZone: z.string(),
    nextDigestAt: instant.nullable(),
    mail: z.enum(mailStandings).describe("Nothing is sent unless it is `on`."),
    admins: z.array(z.string()).describe("Who can set mail up, while it is not on."),
  })
  .meta({ id: "MyNotifications" });

export const customerUpdates = z
  .object({
    updates: z.array(
      z.object({
        customer: z.string().nullable(),
        to: z.string().nullable().describe("Where they were last told."),
        subject: z.string(),
        text: z.string(),
      }),
    ),
    cautions: z.array(z.string()).describe("For whoever sends it, and not for the customer."),
  })
  .meta({ id: "CustomerUpdates" });
