import { z } from "zod";
import { importQuotes, previewQuotes } from "../../desk/imports/quote-sheet.ts";
import type { Services } from "../../desk/services.ts";
import type { Routes } from "../routes.ts";
import { scoredOption } from "../schemas/options.ts";
import { sheetReading, takesSheet } from "../schemas/sheets.ts";
import { receiveUpload } from "../uploads.ts";

const quoteImport = sheetReading
  .extend({
    added: z.int(),
    unchanged: z.int().describe("Rows whose quote is on its shipment already."),
    options: z
      .array(
        scoredOption.extend({ row: z.int(), caseId: z.string(), shipmentReference: z.string() }),
      )
      .describe("Those added."),
  })
  .meta({ id: "QuoteImport" });

const route = { ...takesSheet.route, config: { permission: "contribute" } } as const;
const sheet = { tags: ["Imports"], ...takesSheet.schema, response: { 200: quoteImport } };

export const quoteSheetRoutes =
  (services: Services): Routes =>
  (api) => {
    api.post(
      "/quotes/imports",
      { ...route, schema: { summary: "Import a sheet of quotes, each as an option", ...sheet } },
      async (request) => importQuotes(services, request.actor, await receiveUpload(request)),
    );

    api.post(
      "/quotes/imports/preview",
      {
        ...route,
        schema: { summary: "See what a sheet of quotes would add, and change nothing", ...sheet },
      },
      async (request) => previewQuotes(services, request.actor, await receiveUpload(request)),
    );
  };
