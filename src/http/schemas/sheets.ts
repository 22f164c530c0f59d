import { z } from "zod";
import { importPreview, uploadForm } from "./imports.ts";

/** The form's schema only describes it: the parts are streamed, and checked as they are used. */
export const takesSheet = {
  route: { validatorCompiler: () => () => true },
  schema: { consumes: ["multipart/form-data"], body: uploadForm },
};

/** This describes how a sheet of invoices or quotes was read, and `fields` lists its fields. */
export const sheetReading = importPreview
  .pick({
    ready: true,
    code: true,
    reason: true,
    rows: true,
    sheet: true,
    sheets: true,
    columns: true,
    sampleRows: true,
    furtherColumns: true,
    mappingSource: true,
    questions: true,
    rejected: true,
    warnings: true,
  })
  .extend({
    fields: z.array(z.object({ name: z.string(), label: z.string(), required: z.boolean() })),
    mapping: z.record(z.string(), z.string().nullable().optional()),
    addedColumns: z.array(z.string()).describe("Those whose amounts are added to a quote's price."),
    missingFields: z.array(z.string()),
  });
