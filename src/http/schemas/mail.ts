import { z } from "zod";
import { caseMailActions, outgoingActions, replyActions } from "../../desk/mail/views.ts";
import { freightModes } from "../../domain/freight/cargo.ts";
import { draftedPurposes } from "../../domain/mail/letters.ts";
import {
  type OutgoingStatus,
  outgoingStatuses,
  type Purpose,
  purposeNames,
} from "../../domain/mail/outgoing.ts";
import { replyKinds } from "../../domain/mail/reading.ts";
import { replyRoutes, standings } from "../../domain/mail/reply.ts";
import { triedStatuses } from "../../domain/mail/track-record.ts";
import { instant, money, name, omissible, person, prose, stated, text } from "./common.ts";
import { freightCargo } from "./freight.ts";
import { missingLegs, scope } from "./options.ts";
import { weightRate } from "./rates.ts";
import { party as partyName, topic } from "./steps.ts";

const address = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email("must be one e-mail address, such as quotes@example.com"));

export const oneLine = (lengthMax: number) =>
  text(lengthMax).regex(/^[^\r\n]*$/, "must be one line");

export const forwarderDetails = z.object({
  name: oneLine(200),
  email: address,
  modes: omissible(z.array(oneLine(40)).max(10)).describe("Such as air, express, sea or road."),
  lanes: omissible(
    z.array(z.object({ from: omissible(name), to: omissible(name) })).max(200),
  ).describe(
    "It is suggested for a shipment whose places contain these words. With none, for any.",
  ),
});

const party = z.object({ id: z.string(), name: z.string(), email: z.string() });

export const forwarder = party.extend({
  modes: z.array(z.string()),
  lanes: z.array(z.object({ from: z.string().optional(), to: z.string().optional() })),
  isRetired: z.boolean(),
});

export const forwarderWithRecord = forwarder
  .extend({
    lastMail: z
      .object({ status: z.enum(triedStatuses), at: instant })
      .nullable()
      .describe("How the last message to its present address went. An order shows on its booking."),
    record: z.object({
      answers: z.object({
        requests: z
          .int()
          .describe("Those answered, and those that arrived and ran out unanswered."),
        answered: z.int().describe("A refusal is an answer. An automatic reply is none."),
        medianMinutes: z.int().nullable(),
      }),
      orders: z.int().describe("Those that are booked."),
      ordersNotBooked: z.int().describe("Those that were refused, fell through or were cancelled."),
      invoices: z.object({
        orders: z.int().describe("Those that are invoiced in full."),
        aboveQuote: z.int(),
        quoted: money,
        invoiced: money,
      }),
      deliveries: z.object({
        orders: z.int().describe("Those whose delivery is on record."),
        onTime: z.int().describe("By the arrival in the order."),
        worstDaysLate: z.int(),
      }),
    }),
  })
  .meta({ id: "ForwarderWithRecord" });

export const askRequest = z.object({
  forwarderIds: z.array(name).min(1).max(20),
  replyBy: omissible(stated).describe("By default, in four hours."),
  mode: omissible(z.enum(freightModes)).describe("By default air, if the forwarder offers it."),
  units: omissible(z.int().min(1)).describe("By default, all that are at risk."),
  cargo: omissible(freightCargo).describe("By default, that of these units."),
  note: omissible(prose),
});

export const requestsMade = z.object({
  items: z.array(z.object({ id: z.string(), forwarderId: z.string() })),
});

export const termsToAsk = z
  .object({
    units: z.int(),
    cargo: freightCargo,
    origin: z.string().nullable(),
    destination: z.string().nullable(),
    neededBy: stated,
  })
  .meta({ id: "TermsToAsk" });

export const facts = z.array(z.object({ label: z.string(), value: z.string() }));

const quoteRequest = z.object({
  id: z.string(),
  caseId: z.string().nullable().describe("Null where several cases share it."),
  forwarderId: z.string(),
  forwarder: party,
  asked: z.object({ by: person, at: instant }),
  replyBy: instant,
  facts,
});

const quoted = z
  .array(z.object({ field: z.string(), text: z.string() }))
  .describe("The words that each figure was read from, verbatim.");

const draft = z
  .object({
    id: z.string(),
    label: z.string().nullable(),
    quoteNumber: z.string().nullable(),
    mode: z.string().nullable(),
    cost: money.nullable().describe("The total for this cargo. Whatever is in doubt is null."),
    eta: stated.nullable(),
    expiresAt: stated.nullable(),
    chargeableWeightKg: z.number().nullable(),
    scope,
    leavesOut: z.string().nullable(),
    working: z.array(z.string()),
    warnings: z.array(z.string()),
    quoted,
    optionId: z.string().nullable().describe("Set once it is confirmed."),
    rate: weightRate.nullable(),
    capacityKg: z.number().nullable().describe("Read only in answer to a shared request."),
    sharedQuoteId: z.string().nullable().describe("Set once it is confirmed for several cases."),
  })
  .meta({ id: "QuoteDraft" });

export const draftCorrection = z.object({
  cost: omissible(money),
  eta: omissible(stated),
  expiresAt: omissible(stated),
  chargeableWeightKg: omissible(z.number().positive().max(1e7)).describe(
    "A rate is priced again at this weight.",
  ),
  mode: omissible(oneLine(40)),
  label: omissible(oneLine(200)),
  quoteNumber: omissible(oneLine(60)),
  scope: omissible(scope),
  missingLegs: omissible(missingLegs),
  surchargesFinal: omissible(z.boolean()),
  capacityConfirmed: omissible(z.boolean()),
  isAdditional: omissible(z.boolean()).describe(
    "By default, it supersedes this forwarder's earlier quotes.",
  ),
});

const replySummary = z.object({
  id: z.string(),
  kind: z.enum(replyKinds),
  caseId: z.string().nullable(),
  rfqId: z.string().nullable().describe("The quote request that it answers."),
  orderId: z.string().nullable(),
  letterId: z.string().optional().describe("The letter that it answers."),
  party: partyName.optional(),
  forwarder: z.string().nullable(),
  via: z.enum(replyRoutes),
  receivedAt: instant,
  from: z.string().nullable(),
  subject: z.string(),
  isFromStranger: z.boolean().describe("Its sender is not the address that was written to."),
  needsPerson: z.boolean(),
});

export const reply = replySummary
  .extend({
    text: z.string(),
    fileName: z.string().nullable(),
    attachments: z.array(
      z.object({
        fileName: z.string(),
        text: z.string().nullable(),
        problem: z.string().nullable(),
      }),
    ),
    drafts: z.array(draft),
    order: z
      .object({
        id: z.string(),
        bookingId: z.string(),
        kind: z.enum(["book", "cancel"]),
        cost: money,
        promisedBy: z.string().nullable().describe("The first promise among the goods on it."),
        quotedEta: stated.nullable().describe("The arrival that the forwarder quoted."),
      })
      .nullable(),
    answer: z
      .object({
        kind: z.enum(["confirmation", "decline", "automatic", "bounce", "other"]),
        reference: z.string().nullable(),
        cost: money.nullable(),
        isPriceInDoubt: z
          .boolean()
          .optional()
          .describe("It names money that could not be read, so accepting it takes a `cost`."),
        eta: stated.nullable().optional(),
        quoted,
      })
      .nullable()
      .describe("What it says of that order."),
    allowed: z.array(z.enum(replyActions)),
  })
  .meta({ id: "Reply" });

export const pastedReply = z.object({ text: text(200_000), receivedAt: omissible(stated) });

export const acceptance = z.object({
  answer: z.enum(["confirmed", "declined"]),
  bookingReference: omissible(name).describe("By default as read, or else our own reference."),
  cost: omissible(money).describe("By default as read, or else as approved."),
  eta: omissible(stated).describe("By default as read, or else as quoted."),
});

export const letter = z.object({ to: z.string(), subject: z.string(), text: z.string() });

export const sentMail = letter
  .extend({
    id: z.string(),
    caseId: z.string().nullable(),
    purpose: z.enum(Object.keys(purposeNames) as Purpose[]),
    what: z.string(),
    rfqId: z.string().nullable(),
    orderId: z.string().nullable(),
    bookingId: z.string().nullable(),
    party: partyName.nullable().describe("Set on a letter that a person wrote from the case."),
    attachments: z.array(z.object({ id: z.string(), fileName: z.string() })),
    status: z.enum(Object.keys(outgoingStatuses) as OutgoingStatus[]),
    meaning: z.string(),
    remark: z.string().nullable(),
    statusSince: instant,
    dueAt: instant.nullable(),
    allowed: z.array(z.enum(outgoingActions)),
  })
  .meta({ id: "SentMail" });

const letterHead = topic.extend({
  disputeId: omissible(name).describe("The dispute that it is for."),
  customer: omissible(text(1000)).describe("Which of the shipment's customers it is to."),
  bookingId: omissible(name).describe("The recovery leg that it is about."),
  claimId: omissible(name).describe("The claim that a notice or a claim is for."),
});

export const draftQuery = letterHead.extend({ purpose: z.enum(draftedPurposes) });

export const letterDraft = z
  .object({
    to: z.string().nullable().describe("Where this party was last written to."),
    subject: z.string(),
    text: z.string(),
    agentText: z.string().nullable().describe("The agent's words for it, while they are current."),
    attachmentIds: z.array(z.string()).describe("The files that belong with it."),
    knownAddresses: z.array(z.string()).describe("Of every party of this kind, newest first."),
    customer: z.string().nullable(),
    customers: z.array(z.string()),
  })
  .meta({ id: "LetterDraft" });

export const newLetter = letterHead.extend({
  to: address.describe("It is remembered for the next time."),
  subject: oneLine(300),
  text: text(20_000),
  attachmentIds: omissible(z.array(name).max(20)).describe("Files that are on the case."),
  isFromAgentDraft: z.boolean().optional(),
});

export const placesForReply = z.object({
  items: z.array(quoteRequest),
  letters: z.array(
    z.object({ id: z.string(), caseId: z.string(), to: z.string(), subject: z.string() }),
  ),
});

const mailbox = z
  .object({
    address: z.string().nullable().describe("Null where no mail server is set up."),
    fetchesReplies: z.boolean(),
    fetchError: z.string().nullable(),
    givesLinks: z.boolean().describe("False until SCX_PUBLIC_URL gives forwarders a way in."),
  })
  .meta({ id: "Mailbox" });

export const caseMail = z
  .object({
    mailbox,
    toAsk: termsToAsk.nullable(),
    forwarders: z.array(forwarder.extend({ isSuggested: z.boolean() })),
    requests: z.array(quoteRequest.extend({ standing: z.enum(standings) })),
    sharedRequests: z
      .array(z.object({ id: z.string(), forwarder: party, toRead: z.int() }))
      .describe("Those that the case shares with others, whose messages are with the incident."),
    sent: z.array(sentMail),
    replies: z.array(reply),
    allowed: z.array(z.enum(caseMailActions)),
  })
  .meta({ id: "CaseMail" });

const someReplies = z.object({ items: z.array(replySummary), total: z.int() });

export const waitingMail = z
  .object({ mailbox, replies: someReplies, unmatched: someReplies, undelivered: z.array(sentMail) })
  .meta({ id: "WaitingMail" });

export const linkToken = z.object({ token: name });

const note = omissible(text(2000));

export const linkAnswer = linkToken.extend({
  answer: z.discriminatedUnion("kind", [
    z.object({
      kind: z.literal("quote"),
      cost: money,
      eta: stated,
      expiresAt: omissible(stated),
      scope,
      quoteNumber: omissible(oneLine(60)),
      note,
    }),
    z.object({
      kind: z.literal("confirmation"),
      reference: omissible(oneLine(60)),
      cost: omissible(money),
      eta: omissible(stated),
      note,
    }),
    z.object({ kind: z.literal("decline"), note }),
  ]),
});

export const forwarderPage = z
  .object({
    id: z.string(),
    from: z.string(),
    forwarder: z.string(),
    mode: z.enum(freightModes),
    facts,
    note: z.string().nullable(),
    replyBy: instant,
    currency: z.string(),
    order: z
      .object({ text: z.string(), cost: money })
      .nullable()
      .describe("Set while an order awaits their answer."),
    lastAnswer: z.object({ at: instant, text: z.string() }).nullable(),
  })
  .meta({ id: "ForwarderPage" });
