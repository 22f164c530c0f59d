import { z } from "zod";
import { assignInvoice, dismissInvoices } from "../../desk/finance/decide-invoices.ts";
import { importInvoices, previewInvoices } from "../../desk/finance/import-invoices.ts";
import { invoiceView, listInvoices } from "../../desk/finance/view-invoices.ts";
import type { Services } from "../../desk/services.ts";
import type { Routes } from "../routes.ts";
import { byId, pageOf } from "../schemas/common.ts";
import {
  invoice,
  invoiceAssignment,
  invoiceDismissal,
  invoiceFilter,
  invoiceImport,
} from "../schemas/invoices.ts";
import { takesSheet } from "../schemas/sheets.ts";
import { receiveUpload } from "../uploads.ts";

const tags = ["Invoices"];
const managing = { permission: "manage" } as const;
const types = z
  .string()
  .optional()
  .describe(
    'What unknown types mean, as JSON: {"Storno":"credit"}. Each is invoice, credit or skip.',
  );
const equalLines = z
  .enum(["add", "once"])
  .optional()
  .describe("Whether to add up an invoice's lines where all of them give the same amount.");
const body = takesSheet.schema.body.extend({ types, equalLines });
const sheet = { tags, ...takesSheet.schema, body, response: { 200: invoiceImport } };

export const invoiceRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/invoices",
      {
        config: { permission: "read" },
        schema: {
          summary: "List invoices and credit notes, the latest import first",
          tags,
          querystring: invoiceFilter,
          response: { 200: pageOf(invoice) },
        },
      },
      ({ actor, query }) => listInvoices(services, actor, query),
    );

    api.post(
      "/invoices/imports",
      {
        ...takesSheet.route,
        config: managing,
        schema: { summary: "Import a sheet of invoices, and match them to bookings", ...sheet },
      },
      async (request) => importInvoices(services, request.actor, await receiveUpload(request)),
    );

    api.post(
      "/invoices/imports/preview",
      {
        ...takesSheet.route,
        config: managing,
        schema: { summary: "See what a sheet of invoices would do, and change nothing", ...sheet },
      },
      async (request) => previewInvoices(services, request.actor, await receiveUpload(request)),
    );

    api.post(
      "/invoices/:id/assignment",
      {
        config: managing,
        schema: {
          summary: "Put an invoice on a booking",
          tags,
          params: byId,
          body: invoiceAssignment,
          response: { 200: invoice },
        },
      },
      async ({ actor, params, body }) =>
        invoiceView(await assignInvoice(services, actor, params.id, body), actor),
    );

    api.post(
      "/invoices/dismissals",
      {
        config: managing,
        schema: {
          summary: "Set invoices aside, taking them off any booking",
          tags,
          body: invoiceDismissal,
          response: { 200: z.object({ dismissed: z.int() }) },
        },
      },
      ({ actor, body }) => dismissInvoices(services, actor, body.ids, body.reason),
    );
  };
