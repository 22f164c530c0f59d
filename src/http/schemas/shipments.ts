import { z } from "zod";
import { shipmentStates } from "../../desk/views/shipment-view.ts";
import { endings } from "../../domain/case/ending.ts";
import { exceptionKinds, shipmentLimits } from "../../domain/case/shipment.ts";
import { instant, money, name, omissible, prose, stated, text } from "./common.ts";
import { identifier, latenessCost, reference, stockCover, units } from "./shipment-update.ts";

export const exceptionKind = z.enum(exceptionKinds).meta({ id: "ExceptionKind" });

const line = z.object({
  units: z.int(),
  promisedBy: stated,
  item: z.string().optional(),
  customer: z.string().optional(),
  value: money.optional(),
  stockCover: z.int().optional(),
  latenessCost: latenessCost.optional(),
  deliveredAt: stated.optional(),
});

export const shipment = z
  .object({
    reference: z.string(),
    state: z.enum(shipmentStates),
    identifiers: z.array(identifier),
    origin: z.string().optional(),
    destination: z.string().optional(),
    timeZone: z.string().describe("Where dates and times that have no offset are read."),
    mode: z.string().optional(),
    carrier: z.string().optional(),
    vessel: z.string().optional().describe("As tracking last named it."),
    voyage: z.string().optional(),
    eta: stated.nullable(),
    etaClaims: z
      .array(z.object({ eta: stated, raw: z.string(), source: z.string(), assertedAt: instant }))
      .describe("Oldest first. The last one counts."),
    sourcesDisagree: z.boolean(),
    exceptions: z.array(
      z.object({
        kind: exceptionKind,
        reportedAt: instant,
        unitsAffected: z.int().nullable(),
        bookingId: z.string().nullable(),
      }),
    ),
    deliveredAt: stated.optional(),
    lines: z.array(line),
    linesDigest: z.string().describe("Name it when you change a line."),
    units: z.int(),
    missedPromise: z.boolean(),
    openCaseId: z.string().nullable(),
    caseIds: z.array(z.string()),
  })
  .meta({ id: "Shipment" });

export const carrierText = omissible(text(20_000)).describe(
  "What the carrier wrote. It is kept as an untrusted quotation.",
);

export const news = z.object({
  exception: omissible(exceptionKind),
  unitsAffected: omissible(units),
  eta: omissible(stated),
  cleared: omissible(exceptionKind).describe("An exception that is over."),
  bookingId: omissible(name).describe("The recovery leg that this is about, if it is about one."),
  note: omissible(prose),
  carrierText,
});

export const ending = z.object({ outcome: z.enum(endings), deliveredAt: omissible(stated) });

const lineChange = z.object({
  line: z.int().min(1).describe("Its place among the lines, from 1."),
  stockCover: stockCover.nullish().describe("Null clears it."),
  latenessCost: latenessCost.nullish().describe("Null clears it."),
});

export const linesRevision = z.object({
  expectedDigest: name.describe("The `linesDigest` of the shipment as you read it."),
  changes: z.array(lineChange).max(shipmentLimits.linesMax),
});

export const byReference = z.object({ reference });
