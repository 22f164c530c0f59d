import { z } from "zod";
import type { Desk } from "../../desk/desk.ts";
import { endShipments } from "../../desk/shipments/end-shipments.ts";
import { recordShipments } from "../../desk/shipments/record-shipments.ts";
import { reportNews } from "../../desk/shipments/report-news.ts";
import { reviseLineTerms } from "../../desk/shipments/revise-lines.ts";
import { listShipments, viewShipment } from "../../desk/views/shipment-view.ts";
import type { Routes } from "../routes.ts";
import { flag, pageOf, pageQuery } from "../schemas/common.ts";
import { reference, shipmentUpdate } from "../schemas/shipment-update.ts";
import { byReference, ending, linesRevision, news, shipment } from "../schemas/shipments.ts";

const tags = ["Shipments"];

export const shipmentRoutes =
  (desk: Desk): Routes =>
  (api) => {
    api.post(
      "/shipments",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Create or update a shipment, by reference",
          tags,
          body: shipmentUpdate,
          response: { 200: shipment, 201: shipment },
        },
      },
      async ({ actor, body }, reply) => {
        const [recorded] = await recordShipments(desk, actor, [body], { source: "api" });
        reply.code(recorded?.outcome === "created" ? 201 : 200);
        return viewShipment(desk, body.reference);
      },
    );

    api.get(
      "/shipments",
      {
        config: { permission: "read" },
        schema: {
          summary: "List shipments",
          tags,
          querystring: pageQuery.extend({
            missedPromise: flag.optional(),
            reference: reference.optional().describe("The start of a reference."),
          }),
          response: { 200: pageOf(shipment) },
        },
      },
      ({ query }) => listShipments(desk, query),
    );

    api.get(
      "/shipments/:reference",
      {
        config: { permission: "read" },
        schema: {
          summary: "Read a shipment",
          tags,
          params: byReference,
          response: { 200: shipment },
        },
      },
      ({ params }) => viewShipment(desk, params.reference),
    );

    api.post(
      "/shipments/:reference/line-changes",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Set or clear lines' stock cover and cost of lateness",
          tags,
          params: byReference,
          body: linesRevision,
          response: { 200: shipment },
        },
      },
      async ({ actor, params, body }) => {
        await reviseLineTerms(desk, actor, params.reference, body);
        return viewShipment(desk, params.reference);
      },
    );

    api.post(
      "/shipments/:reference/reports",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Report an exception, an ETA, a release or a note",
          tags,
          params: byReference,
          body: news,
          response: { 201: z.object({ caseId: z.string().nullable() }) },
        },
      },
      async ({ actor, params, body }, reply) =>
        reply.code(201).send(await reportNews(desk, actor, params.reference, body)),
    );

    api.post(
      "/shipments/:reference/ending",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Mark a shipment delivered or cancelled, or take that back",
          tags,
          params: byReference,
          body: ending,
          response: { 200: shipment },
        },
      },
      async ({ actor, params, body }) => {
        await endShipments(desk, actor, [params.reference], body);
        return viewShipment(desk, params.reference);
      },
    );
  };
