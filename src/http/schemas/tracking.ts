import { z } from "zod";
import { eventActions } from "../../desk/tracking/views.ts";
import { codeKinds, milestones, trackingFormats } from "../../domain/tracking/event.ts";
import { meaningNames } from "../../domain/tracking/feed-code.ts";
import { channels, messageStatuses } from "../../domain/tracking/message.ts";
import { eventStatuses } from "../../domain/tracking/received-event.ts";
import { requestStatuses } from "../../domain/tracking/request.ts";
import { instant, name, omissible, person, prose, stated } from "./common.ts";
import { identifier, reference } from "./shipment-update.ts";
import { exceptionKind } from "./shipments.ts";

const allowed = z.array(z.enum(eventActions));
const references = z.array(z.object({ type: identifier.shape.type, value: z.string() }));

export const eventTally = z.object({
  attached: z.int().describe("New events that found their shipment."),
  waiting: z.int().describe("New events that went to the inbox."),
  repeats: z.int().describe("Events that were known already."),
});

export const acknowledgement = eventTally
  .extend({
    messageId: z.string(),
    events: z.int(),
    casesOpened: z.int(),
    warnings: z.array(z.string()),
  })
  .meta({ id: "WebhookAcknowledgement" });

const event = z
  .object({
    id: z.string(),
    source: z.string(),
    format: z.enum(trackingFormats),
    role: z.enum(["entry", "summary"]).describe("A summary is how things stand, not a scan."),
    references,
    code: z.string().describe("As the sender coded it."),
    reasonCode: z.string().nullable(),
    milestone: z.enum(milestones).meta({ id: "Milestone" }),
    certainty: z.enum(["actual", "estimated", "planned"]),
    at: stated.nullable().describe("With no offset, it is local to the place."),
    assertedAt: stated.nullable(),
    place: z.string().nullable(),
    eta: stated.nullable(),
    etaPlace: z.string().nullable(),
    exception: exceptionKind.nullable(),
    releases: z.array(exceptionKind),
    vessel: z.string().nullable(),
    voyage: z.string().nullable(),
    text: z.string().nullable().describe("The sender's own words, which are untrusted."),
    flagged: z.boolean().describe("The text reads like an instruction."),
    isTest: z.boolean(),
    messageId: z.string(),
    receivedAt: instant,
  })
  .meta({ id: "TrackingEvent" });

const attachedEvent = event
  .extend({
    bookingId: z.string().nullable().describe("The recovery leg, if it is about one."),
    etaCounts: z.boolean().describe("Its ETA bears on the one at the door."),
    showsRollover: z.boolean(),
  })
  .meta({ id: "AttachedEvent" });

export const tracking = z
  .object({
    vessel: z.string().nullable(),
    voyage: z.string().nullable(),
    destination: z.string().nullable(),
    timeZone: z.string(),
    sources: z
      .array(z.object({ source: z.string(), eta: stated, assertedAt: instant }))
      .describe("What each source said last of the ETA. The first one counts."),
    sourcesDisagree: z.boolean(),
    legs: z.array(
      z.object({ bookingId: z.string(), eta: stated.nullable(), deliveredAt: stated.nullable() }),
    ),
    requests: z
      .array(
        z.object({
          tracker: z.string(),
          identifier: references.element,
          status: z.enum(requestStatuses),
          reason: z.string().nullable().describe("Why it was refused, or what is holding it up."),
          askedAt: instant.nullable(),
        }),
      )
      .describe("What each tracker has been asked to follow."),
    total: z.int(),
    events: z.array(attachedEvent).describe("The newest 500, newest first."),
    allowed,
  })
  .meta({ id: "Tracking" });

export const thread = z
  .object({
    status: z.enum(eventStatuses),
    size: z.int(),
    eventIds: z.array(z.string()).describe("The newest 200."),
    references,
    receivedAt: instant,
    decision: z.object({ by: person, at: instant, reason: z.string().nullable() }).nullable(),
    events: z.array(event).describe("Newest first, less summaries that say nothing new."),
    candidates: z.array(
      z.object({
        reference: z.string(),
        bookingId: z.string().nullable(),
        destination: z.string().nullable(),
      }),
    ),
    allowed,
  })
  .meta({ id: "InboxThread" });

export const messageStatus = z.enum(messageStatuses);

export const message = z
  .object({
    id: z.string(),
    status: messageStatus,
    channel: z.enum(channels),
    sender: z.string().nullable(),
    fileName: z.string().nullable(),
    receivedAt: instant,
    size: z.int().describe("In bytes."),
    sha256: z.string(),
    format: z.string().nullable(),
    events: z.int(),
    warnings: z.array(z.string()),
    reason: z.string().nullable().describe("Why it is unreadable."),
    allowed,
  })
  .meta({ id: "TrackingMessage" });

export const codeMeaning = z.object({
  source: prose.describe("The EDI sender, or the name of the webhook, folder or tracker."),
  format: z.enum(trackingFormats),
  kind: z.enum(codeKinds),
  code: prose,
  meaning: z.enum(meaningNames).meta({ id: "CodeMeaning" }).nullable(),
});

export const unknownCode = codeMeaning
  .extend({
    source: z.string(),
    code: z.string(),
    events: z.int(),
    lastReceivedAt: instant,
    text: z.string().nullable().describe("The sender's own words beside its latest event."),
    messageId: z.string(),
    allowed: z.array(z.enum(["explain"])),
  })
  .meta({ id: "UnknownCode" });

const eventIds = z.array(name).min(1).max(5000);

export const assignment = z.object({
  eventIds,
  targets: z
    .array(z.object({ reference, bookingId: name.nullable().default(null) }))
    .min(1)
    .max(200),
  remember: z
    .boolean()
    .default(false)
    .describe("Give the shipments these events' identifiers, so that later events find them."),
});

export const dismissal = z.object({ eventIds, reason: omissible(prose) });
