import { z } from "zod";
import { previewImport } from "../../desk/imports/preview-import.ts";
import { createImporter } from "../../desk/imports/run-import.ts";
import { isTrackingUpload, previewTrackingImport } from "../../desk/imports/tracking-import.ts";
import { previewUndo, undoImport } from "../../desk/imports/undo-import.ts";
import { recentImports, viewImport } from "../../desk/imports/view-imports.ts";
import type { Services } from "../../desk/services.ts";
import { endShipments } from "../../desk/shipments/end-shipments.ts";
import { holdUploadSlotUntil } from "../capacity.ts";
import type { Routes } from "../routes.ts";
import { byId, pageOf } from "../schemas/common.ts";
import {
  importForm,
  importPreview,
  importReport,
  importSummary,
  undoReport,
  undoRequest,
  vanishedDecision,
} from "../schemas/imports.ts";
import { takesSheet } from "../schemas/sheets.ts";
import { receiveUpload } from "../uploads.ts";

const tags = ["Imports"];
const reading = { permission: "read" } as const;
const contributing = { permission: "contribute" } as const;

const form = { tags, ...takesSheet.schema, body: importForm };
const takesForm = { config: contributing, ...takesSheet.route };

export const importRoutes =
  (services: Services): Routes =>
  (api) => {
    const importer = createImporter(services);
    api.addHook("onClose", () => importer.stop());

    api.post(
      "/imports",
      {
        ...takesForm,
        schema: {
          summary: "Start to import a spreadsheet or a tracking file",
          ...form,
          response: { 202: z.object({ id: z.string() }) },
        },
      },
      async (request, reply) => {
        const id = await importer.start(request.actor, await receiveUpload(request));
        holdUploadSlotUntil(request, importer.ended(id));
        return reply.code(202).send({ id });
      },
    );

    api.post(
      "/imports/preview",
      {
        ...takesForm,
        schema: {
          summary: "See what a file would change, or what it still needs, and change nothing",
          ...form,
          response: { 200: importPreview },
        },
      },
      async (request) => {
        const upload = await receiveUpload(request);
        const preview = isTrackingUpload(upload) ? previewTrackingImport : previewImport;
        return preview(services, request.actor, upload);
      },
    );

    api.post(
      "/imports/vanished",
      {
        config: contributing,
        schema: {
          summary: "Say what became of shipments that a spreadsheet no longer lists",
          tags,
          body: vanishedDecision,
          response: { 200: z.object({ changed: z.int() }) },
        },
      },
      async ({ actor, body: { references, ...ending } }) => ({
        changed: await endShipments(services, actor, references, { ...ending, hasVanished: true }),
      }),
    );

    api.get(
      "/imports",
      {
        config: reading,
        schema: {
          summary: "List the latest 50 imports",
          tags,
          response: { 200: pageOf(importSummary) },
        },
      },
      () => recentImports(services),
    );

    api.get(
      "/imports/:id",
      {
        config: reading,
        schema: {
          summary: "Follow an import",
          tags,
          params: byId,
          response: { 200: importReport },
        },
      },
      ({ params }) => viewImport(services, params.id),
    );

    api.get(
      "/imports/:id/undo",
      {
        config: contributing,
        schema: {
          summary: "See what undoing an import would change, and change nothing",
          tags,
          params: byId,
          response: { 200: undoReport },
        },
      },
      ({ actor, params }) => previewUndo(services, actor, params.id),
    );

    api.post(
      "/imports/:id/undo",
      {
        config: contributing,
        schema: {
          summary: "Undo an import: its facts stop counting, and cases follow",
          tags,
          params: byId,
          body: undoRequest,
          response: { 200: undoReport },
        },
      },
      ({ actor, params, body }) => undoImport(services, actor, params.id, body.reason),
    );
  };
