import { z } from "zod";
import { cardActions } from "../../desk/views/card-view.ts";
import { verdicts } from "../../domain/decision/challenge.ts";
import { cardStatuses } from "../../domain/decision/proposal.ts";
import { bookAction, cancelAction } from "./actions.ts";
import { attachment } from "./attachments.ts";
import { instant, money, obstacle, person, stated } from "./common.ts";
import { assessment, scoredOption } from "./options.ts";
import { risk } from "./risk.ts";

export const decision = z
  .object({ by: person, at: instant, reason: z.string().nullable() })
  .meta({ id: "Decision" });

const challenge = z
  .object({
    by: z.string(),
    at: instant,
    verdict: z.enum(verdicts),
    findings: z.array(z.object({ code: z.string(), message: z.string() })),
  })
  .meta({ id: "Challenge" });

const brief = z
  .object({
    customers: z.array(z.string()),
    goods: z.array(
      z.object({
        item: z.string().nullable(),
        purchaseOrder: z.string().nullable(),
        units: z.int(),
      }),
    ),
    promisedBy: stated.nullable().describe("The earliest promise on those goods."),
    without: z
      .object({
        unitsAtRisk: z.int(),
        eta: stated.nullable(),
        daysLate: z.int().nullable(),
        exceptions: risk.shape.exceptions,
        loss: money.nullable(),
      })
      .describe("If nothing is booked, or once the booking is cancelled."),
    landing: z.object({ eta: stated, daysLate: z.int() }).nullable(),
    convertedCost: money.nullable().describe("In the policy's currency, if quoted in another."),
    stillBookedWith: z
      .array(z.string())
      .describe("Who else is booked to carry these goods, too late."),
    otherOffers: z.array(
      z.object({
        provider: z.string(),
        mode: z.string(),
        cost: money,
        eta: stated.nullable(),
        whyNot: z.string(),
      }),
    ),
  })
  .meta({ id: "Brief" });

export const cardSummary = z
  .object({
    id: z.string(),
    status: z.enum(cardStatuses),
    obstacle: obstacle.nullable().describe("Why an undecided card cannot be approved by anyone."),
    action: z.discriminatedUnion("kind", [bookAction, cancelAction]),
    digest: z.string(),
    idempotencyKey: z.string(),
    proposed: decision,
    decided: decision.nullable(),
  })
  .meta({ id: "CardSummary" });

export const card = cardSummary
  .extend({
    approverObstacle: obstacle.nullable().describe("Why the caller cannot approve it."),
    approvers: z
      .array(person)
      .nullable()
      .describe(
        "Who may approve it, while it is ready. Those who are away are named only if all are.",
      ),
    accessTie: z
      .string()
      .nullable()
      .describe("How one person could be both its proposer and its approver, or the caller."),
    deputies: z.array(person).nullable().describe("Whom it has gone to, once it waited too long."),
    brief,
    shipmentReference: z.string(),
    timeZone: z.string(),
    grounds: z
      .object({
        risk,
        assessment,
        shipmentSpend: money.describe("All spend on the shipment, this action included."),
        needsManager: z.boolean(),
        needsSecondPerson: z.boolean(),
      })
      .nullable()
      .describe("As they stood when it was proposed. Null for a cancellation."),
    challenges: z.array(challenge).describe("Every verdict on this action, oldest first."),
    denials: z.array(decision).describe("Every denial of this action so far."),
    presentedAgainAs: z.string().nullable(),
    supersededBy: scoredOption.nullable().describe("The newest version of its quote, if another."),
    revalued: z
      .object({ netBenefit: money.nullable() })
      .nullable()
      .describe("What it is worth now, if a cost of lateness has changed since it was proposed."),
    attachments: z.array(attachment).describe("Those of its quote."),
    bookingId: z.string().nullable(),
    receiptFields: z.array(z.string()),
    onDenial: z.string(),
    onLostReply: z.string(),
    guarantee: z.array(z.string()),
    allowed: z.array(z.enum(cardActions)),
  })
  .meta({ id: "Card" });
