import { z } from "zod";
import { listShipments } from "../../desk/find/list-shipments.ts";
import type { Services } from "../../desk/services.ts";
import {
  addShipment,
  correctShipment,
  reviseLineTerms,
} from "../../desk/shipments/correct-shipment.ts";
import { endShipments } from "../../desk/shipments/end-shipments.ts";
import { changeOnwardTimes, viewOnwardTimes } from "../../desk/shipments/onward-times.ts";
import { recordShipments } from "../../desk/shipments/record-shipments.ts";
import { reportNews } from "../../desk/shipments/report-news.ts";
import { viewShipment, viewSources } from "../../desk/views/shipment-view.ts";
import type { Routes } from "../routes.ts";
import { omissible, pageOf, pageQuery, prose } from "../schemas/common.ts";
import { listedShipment, shipmentFilter } from "../schemas/find.ts";
import { shipmentUpdate } from "../schemas/shipment-update.ts";
import {
  byReference,
  correction,
  ending,
  linesRevision,
  news,
  onwardTimes,
  shipment,
  sources,
  sourcesQuery,
} from "../schemas/shipments.ts";

const tags = ["Shipments"];

export const shipmentRoutes =
  (services: Services): Routes =>
  (api) => {
    api.post(
      "/shipments",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Create or update a shipment, by reference",
          description:
            "The reference is taken exactly, since some systems' ids differ only in letter case.",
          tags,
          body: shipmentUpdate,
          response: { 200: shipment, 201: shipment },
        },
      },
      async ({ actor, body }, reply) => {
        const [recorded] = await recordShipments(services, actor, [body]);
        reply.code(recorded?.outcome === "created" ? 201 : 200);
        return viewShipment(services, body.reference);
      },
    );

    api.post(
      "/shipments/by-hand",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Add a shipment in your own name, and never update one",
          tags,
          body: shipmentUpdate.extend({ reason: omissible(prose) }),
          response: { 201: shipment },
        },
      },
      async ({ actor, body: { reason, ...update } }, reply) => {
        await addShipment(services, actor, update, reason);
        return reply.code(201).send(await viewShipment(services, update.reference));
      },
    );

    api.get(
      "/shipments",
      {
        config: { permission: "read" },
        schema: {
          summary: "List shipments",
          tags,
          querystring: pageQuery.extend(shipmentFilter.shape),
          response: { 200: pageOf(listedShipment) },
        },
      },
      ({ query }) => listShipments(services, query),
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
      ({ params }) => viewShipment(services, params.reference),
    );

    api.get(
      "/shipments/:reference/sources",
      {
        config: { permission: "read" },
        schema: {
          summary: "See where each of a shipment's values came from",
          tags,
          params: byReference,
          querystring: sourcesQuery,
          response: { 200: sources },
        },
      },
      ({ params, query }) =>
        viewSources(services, params.reference, { ...query, lines: query.lines?.split(",") }),
    );

    api.post(
      "/shipments/:reference/corrections",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Correct a shipment, or take back a delivery, a cancellation or an acceptance",
          tags,
          params: byReference,
          body: correction,
          response: { 200: shipment },
        },
      },
      async ({ actor, params, body }) => {
        await correctShipment(services, actor, params.reference, body);
        return viewShipment(services, params.reference);
      },
    );

    api.get(
      "/onward-times",
      {
        config: { permission: "read" },
        schema: {
          summary: "Read the days from port to door",
          tags,
          response: { 200: onwardTimes },
        },
      },
      () => viewOnwardTimes(services),
    );

    api.put(
      "/onward-times",
      {
        config: { permission: "manage" },
        schema: {
          summary: "Set the days from port to door, by lane and by default",
          tags,
          body: onwardTimes,
          response: { 200: onwardTimes },
        },
      },
      ({ actor, body }) => changeOnwardTimes(services, actor, body),
    );

    api.post(
      "/shipments/:reference/line-changes",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Set or clear lines' value, stock cover and cost of lateness",
          tags,
          params: byReference,
          body: linesRevision,
          response: { 200: shipment },
        },
      },
      async ({ actor, params, body }) => {
        await reviseLineTerms(services, actor, params.reference, body);
        return viewShipment(services, params.reference);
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
        reply.code(201).send(await reportNews(services, actor, params.reference, body)),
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
        await endShipments(services, actor, [params.reference], body);
        return viewShipment(services, params.reference);
      },
    );
  };
