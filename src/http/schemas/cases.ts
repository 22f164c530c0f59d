import { z } from "zod";
import { caseActions } from "../../desk/views/case-view.ts";
import { caseStatuses, closingReasons } from "../../domain/case/case.ts";
import { trustLevels } from "../../domain/case/evidence.ts";
import { stages } from "../../domain/case/queue.ts";
import { booking } from "./bookings.ts";
import { instant, money } from "./common.ts";
import { assessment } from "./options.ts";
import { cardSummary } from "./proposals.ts";
import { risk } from "./risk.ts";
import { shipment } from "./shipments.ts";

export const caseStatus = z.enum(caseStatuses);

export const caseSummary = z
  .object({
    id: z.string(),
    status: caseStatus,
    closedBecause: z.enum(closingReasons).nullable(),
    stage: z.enum(stages).describe("What the case is waiting for."),
    version: z.int(),
    openedAt: instant,
    shipmentReference: z.string(),
    origin: z.string().nullable(),
    destination: z.string().nullable(),
    timeZone: z.string(),
    customers: z.array(z.string()),
    risk,
    ...assessment.shape,
    proposals: z.array(cardSummary),
  })
  .meta({ id: "CaseSummary" });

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
    evidence: z.array(evidence).describe("Oldest first."),
    allowed: z.array(z.enum(caseActions)),
  })
  .meta({ id: "Case" });
