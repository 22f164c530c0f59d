import { z } from "zod";
import { stated } from "./common.ts";
import { latenessCost } from "./shipment-update.ts";
import { exceptionKind } from "./shipments.ts";

export const risk = z
  .object({
    units: z.int().describe("Units still at risk."),
    unitsRecovered: z.int(),
    eta: stated.nullable().describe("Null when there is none, or an exception has voided it."),
    lastEta: stated.nullable(),
    exceptions: z.array(exceptionKind),
    overdue: z.boolean(),
    exposures: z
      .array(
        z.object({
          lineId: z.string().optional(),
          units: z.int(),
          promisedBy: stated,
          latenessCost: latenessCost.nullable().describe("The line's own."),
          customer: z.string().optional(),
        }),
      )
      .describe("The units at risk, earliest promise first."),
  })
  .meta({ id: "Risk" });
