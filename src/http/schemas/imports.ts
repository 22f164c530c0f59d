import { z } from "zod";
import {
  askableOptions,
  dateOrders,
  decimalMarks,
  fieldNames,
  importStatuses,
  mappingSources,
} from "../../desk/imports/view-imports.ts";
import { instant, money, omissible, person, prose, stated } from "./common.ts";
import { reference } from "./shipment-update.ts";
import { eventTally } from "./tracking.ts";

export const uploadForm = z.object({
  mapping: z
    .string()
    .optional()
    .describe("JSON, our field to your column or to null. Without it, remembered or suggested."),
  columnUses: z
    .string()
    .optional()
    .describe("JSON, your column to our field, to `unread`, or for a quote's fee to `added`."),
  dateOrder: z.enum(dateOrders).optional(),
  decimalMark: z.enum(decimalMarks).optional(),
  currency: z.string().optional().describe("Of amounts that name none."),
  sheet: z.string().optional(),
  encoding: z.string().optional().describe("Of a CSV or a tracking file that is not UTF-8."),
  file: z.file(),
});

export const importForm = uploadForm.extend({
  feed: z
    .string()
    .optional()
    .describe("The name of a sheet's source. Without it, the one that this sheet carries on."),
});

const field = z.enum(fieldNames).meta({ id: "ImportField" });

const question = z
  .object({
    option: z.enum(askableOptions).describe("The form field that answers it."),
    message: z.string(),
    column: z.string().nullable(),
    row: z.int().nullable(),
    example: z.string().nullable(),
    choices: z.array(z.object({ value: z.string(), label: z.string() })),
  })
  .meta({ id: "ImportQuestion" });

const findings = z.object({
  sheet: z.string().nullable(),
  columns: z.array(z.string()),
  mapping: z.partialRecord(field, z.string().nullable()),
  mappingSource: z.enum(mappingSources),
  missingFields: z.array(field),
  questions: z.array(question),
  rejected: z.array(z.object({ row: z.int(), reason: z.string() })),
  warnings: z.array(z.string()),
});

const caseTally = z.object({ casesOpened: z.int(), casesWorsened: z.int(), casesClosed: z.int() });

const kept = z
  .array(z.object({ reference: z.string(), bookingId: z.string(), message: z.string() }))
  .describe("Shipments that stay as the import left them, since a booking rests on what it said.");

const counts = z.object({
  rows: z.int().describe("Data rows read, the rejected among them."),
  shipments: z.int().describe("Shipments that the file gives whole, or brings new events of."),
  created: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  ...caseTally.shape,
  feed: z
    .object({
      name: z.string(),
      isUpdateOnly: z
        .boolean()
        .optional()
        .describe("The sheet has no units or promises, and adds no shipment."),
    })
    .optional()
    .describe("Whose word a sheet is."),
  code: z.string().nullable().describe("Why it is rejected, such as `answer_needed`."),
  reason: z.string().nullable(),
  tracking: eventTally
    .extend({ format: z.string(), messageId: z.string().nullable() })
    .optional()
    .describe("Set for a tracking file, whose rows are its events. It has no columns to map."),
});

export const importSummary = z
  .object({
    id: z.string(),
    status: z.enum(importStatuses),
    fileName: z.string(),
    startedBy: z.string(),
    startedAt: instant,
    finishedAt: instant.nullable(),
    progress: z
      .object({ done: z.int(), total: z.int() })
      .describe("In shipments or, for a tracking file, in events."),
    rejectedRows: z.int(),
    canUndo: z.boolean(),
    undone: z.object({ by: person, at: instant, reason: z.string(), kept }).optional(),
    ...counts.shape,
  })
  .meta({ id: "ImportSummary" });

export const importReport = importSummary.extend(findings.shape).meta({ id: "Import" });

const shipmentChange = z
  .object({
    reference: z.string(),
    change: z.enum(["created", "updated"]),
    opensCase: z.boolean(),
    fields: z.array(
      z.object({
        field: z.string(),
        line: z.int().nullable().describe("From 1. Null for a field of the shipment itself."),
        container: z.string().optional().describe('Its number, or "*" where it has none.'),
        before: z.string().nullable(),
        after: z.string().nullable(),
      }),
    ),
  })
  .meta({ id: "ImportChange" });

const glimpse = z.object({
  reference: z.string(),
  destination: z.string().nullable(),
  promisedBy: stated.nullable().describe("The earliest promise still to keep."),
  eta: stated.nullable(),
  units: z.int().describe("Undelivered."),
});

const affectedCase = glimpse
  .extend({ caseId: z.string().nullable(), unitsAtRisk: z.int().describe("Afterwards.") })
  .meta({ id: "AffectedCase" });

const effects = z.object({
  changes: z.array(shipmentChange).describe("The first 200 updated, then the first 200 created."),
  cases: z.array(affectedCase).describe("The first 200 that open."),
  casesToWorsen: z.array(affectedCase).describe("The first 200."),
  casesToClose: z.array(affectedCase).describe("The first 200."),
  ordersToStop: z
    .array(
      z.object({ reference: z.string(), caseId: z.string(), provider: z.string(), cost: money }),
    )
    .describe("The first 200 that are approved and not placed yet, and whose case changes."),
});

export const undoRequest = z.object({ reason: prose });

export const undoReport = z
  .object({
    restored: z.int().describe("Shipments that go back to what other sources say."),
    removed: z.int().describe("Shipments that only this import knew."),
    removedReferences: z.array(z.string()).describe("The first 200."),
    eventsRemoved: z.int(),
    ...caseTally.shape,
    ...effects.shape,
    kept,
  })
  .meta({ id: "ImportUndo" });

export const importPreview = z
  .object({
    ready: z.boolean().describe("Whether it can be imported. If not, `reason` says why."),
    ...counts.shape,
    ...findings.shape,
    sheets: z.array(z.string()),
    sampleRows: z.array(z.object({ row: z.int(), cells: z.array(z.string()) })),
    furtherColumns: z
      .record(z.string(), z.string())
      .describe("By header, the field that a column is read as beside the mapped one."),
    fields: z.array(z.object({ name: field, label: z.string(), required: z.boolean() })),
    feeds: z.array(z.string()).describe("The names of the sources that have sent sheets."),
    ...effects.shape,
    vanished: z
      .array(glimpse)
      .describe("Every undelivered shipment that this feed listed before and no longer does."),
  })
  .meta({ id: "ImportPreview" });

export const vanishedDecision = z.object({
  references: z.array(reference).min(1).max(5000),
  outcome: z.enum(["delivered", "cancelled", "kept"]),
  deliveredAt: omissible(stated).describe("By default the ETA if it has passed, or else today."),
});
