import { z } from "zod";
import { caseActions } from "../../desk/views/case-view.ts";
import { caseStatuses, closingReasons } from "../../domain/case/case.ts";
import { trustLevels } from "../../domain/case/evidence.ts";
import { limitKinds } from "../../domain/decision/blocked.ts";
import { stages } from "../../domain/queue/stage.ts";
import { attachment, document } from "./attachments.ts";
import { booking } from "./bookings.ts";
import { claim } from "./claims.ts";
import { instant, money, person } from "./common.ts";
import { freeTime } from "./free-time.ts";
import { assessment } from "./options.ts";
import { cardSummary } from "./proposals.ts";
import { risk } from "./risk.ts";
import { shipment } from "./shipments.ts";
import { hold, holdChoice, nextStep } from "./steps.ts";

export const caseStatus = z.enum(caseStatuses);

const deadline = z
  .object({
    at: instant.describe("When the recommended option expires."),
    fallbackOptionId: z.string().nullable().describe("What is best after that. Null is to wait."),
    costOfMissing: money.nullable().describe("How much worse off that leaves you, if known."),
    unitsLost: z.int().describe("Units that could then no longer arrive in time."),
  })
  .meta({ id: "Deadline" });

const blocked = z
  .object({
    optionId: z.string(),
    limits: z.array(
      z.object({
        kind: z.enum(limitKinds),
        overBy: money.nullable(),
        mustBe: money.nullable().describe("The least limit that would allow it."),
      }),
    ),
    admins: z.array(person).describe("Who can change the policy."),
    request: z.object({ by: person, at: instant, declinedBy: person.nullable() }).nullable(),
    wording: z.object({
      problem: z.string(),
      quote: z.string(),
      remedy: z.string(),
      who: z.string(),
      whoCan: z.string(),
      needs: z.string(),
    }),
  })
  .meta({ id: "Blocked" });

export const caseSummary = z.object({
  id: z.string(),
  status: caseStatus,
  closedBecause: z.enum(closingReasons).nullable(),
  stage: z
    .enum(stages)
    .describe("How far buying a recovery has got, whether or not that is the next step."),
  nextStep: nextStep
    .nullable()
    .describe("Its owner is the case's. Null once nothing is left to do."),
  blocked: blocked.nullable().describe("The best quote, where only the policy bars it."),
  hold: hold.nullable(),
  isKeptForClaim: z.boolean().describe("Only a claim keeps it open."),
  hasOpenDispute: z.boolean().describe("Of an invoice. It keeps even a closed case in the queue."),
  canBuyingHelp: z.boolean().describe("Whether faster transport could still do any good."),
  version: z.int(),
  openedAt: instant,
  shipmentReference: z.string(),
  origin: z.string().nullable(),
  destination: z.string().nullable(),
  timeZone: z.string(),
  customers: z.array(z.string()),
  risk,
  ...assessment.shape,
  freeTime: freeTime.nullable().describe("Null where no container's clock is running."),
  deadline: deadline.nullable().describe("Null where the recommendation is to wait."),
  proposals: z.array(cardSummary),
  owner: person.nullable(),
  standIn: person.nullable().describe("Who has the case while its owner is away."),
  snoozedUntil: instant.nullable(),
  incident: z.string().nullable().describe("The vessel and voyage that it shares with others."),
});

const evidence = z
  .object({
    at: instant,
    event: z.string().describe("The type of the journal entry that carries it."),
    trust: z.enum(trustLevels),
    source: z.string(),
    text: z.string(),
    flagged: z.boolean().describe("Untrusted text that reads like an instruction."),
  })
  .meta({ id: "Evidence" });

export const fullCase = caseSummary
  .extend({
    shipment,
    bookings: z.array(booking),
    earlierBookings: z.array(booking).describe("Those of the shipment's other cases."),
    shipmentSpend: money,
    leftOutOfPlan: z
      .object({ id: z.string(), total: money })
      .nullable()
      .describe("The approved rescue plan that weighed this open case, and books nothing for it."),
    attachments: z.array(attachment),
    documents: z.array(document).describe("The files that belong to no quote."),
    claims: z.array(claim),
    holdChoices: z.array(holdChoice).describe("What a hold can wait for, and who usually has it."),
    evidence: z.array(evidence).describe("Oldest first."),
    allowed: z.array(z.enum(caseActions)),
  })
  .meta({ id: "Case" });
