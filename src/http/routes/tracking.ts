import { z } from "zod";
import type { Services } from "../../desk/services.ts";
import { assignEvents, dismissEvents, dismissMessage } from "../../desk/tracking/decide-inbox.ts";
import { explainCode, listUnknownCodes } from "../../desk/tracking/unknown-codes.ts";
import { listInbox, listMessages, rawMessage, viewTracking } from "../../desk/tracking/views.ts";
import { noContent, type Routes } from "../routes.ts";
import { byId, flag, pageOf, pageQuery } from "../schemas/common.ts";
import { byReference } from "../schemas/shipments.ts";
import {
  assignment,
  codeMeaning,
  dismissal,
  message,
  messageStatus,
  thread,
  tracking,
  unknownCode,
} from "../schemas/tracking.ts";

const tags = ["Tracking"];
const reading = { permission: "read" } as const;
const deciding = { permission: "decide" } as const;
const moved = { 200: z.object({ events: z.int() }) };

export const trackingRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/shipments/:reference/tracking",
      {
        config: reading,
        schema: {
          summary: "Read a shipment's tracking events, and what each source says of its ETA",
          tags,
          params: byReference,
          response: { 200: tracking },
        },
      },
      ({ actor, params }) => viewTracking(services, actor, params.reference),
    );

    api.get(
      "/tracking/inbox",
      {
        config: reading,
        schema: {
          summary: "List the events that have no shipment, grouped by their identifiers",
          tags,
          querystring: pageQuery.extend({ dismissed: flag.optional() }),
          response: { 200: pageOf(thread) },
        },
      },
      ({ actor, query }) => listInbox(services, actor, query),
    );

    api.post(
      "/tracking/assignments",
      {
        config: deciding,
        schema: { summary: "Attach events to shipments", tags, body: assignment, response: moved },
      },
      ({ actor, body }) => assignEvents(services, actor, body),
    );

    api.post(
      "/tracking/dismissals",
      {
        config: deciding,
        schema: {
          summary: "Set events aside, taking them off any shipment",
          tags,
          body: dismissal,
          response: moved,
        },
      },
      ({ actor, body }) => dismissEvents(services, actor, body.eventIds, body.reason),
    );

    api.get(
      "/tracking/codes",
      {
        config: reading,
        schema: {
          summary: "Count the codes that no list explains, by feed",
          tags,
          response: { 200: pageOf(unknownCode) },
        },
      },
      ({ actor }) => listUnknownCodes(services, actor),
    );

    api.post(
      "/tracking/codes",
      {
        config: deciding,
        schema: {
          summary: "Say what a feed means by an unknown code, in stored events and in later ones",
          description: "A meaning of null takes the earlier one back.",
          tags,
          body: codeMeaning,
          response: { 204: noContent },
        },
      },
      async ({ actor, body }, reply) => {
        await explainCode(services, actor, body);
        return reply.code(204).send(null);
      },
    );

    api.get(
      "/tracking/messages",
      {
        config: reading,
        schema: {
          summary: "List the latest 100 tracking messages",
          tags,
          querystring: z.object({ status: messageStatus.optional() }),
          response: { 200: pageOf(message) },
        },
      },
      ({ actor, query }) => listMessages(services, actor, query.status),
    );

    api.get(
      "/tracking/messages/:id/raw",
      {
        config: reading,
        schema: {
          summary: "Download a message, byte for byte as it came",
          tags,
          params: byId,
          produces: ["application/octet-stream"],
          response: { 200: z.custom<Buffer>() },
        },
      },
      async ({ params }, reply) => {
        const { record, body } = await rawMessage(services, params.id);
        return reply
          .type("application/octet-stream")
          .header("content-disposition", `attachment; filename="${record.id}.txt"`)
          .send(body);
      },
    );

    api.post(
      "/tracking/messages/:id/dismissal",
      {
        config: deciding,
        schema: {
          summary: "Take an unreadable message out of the inbox",
          tags,
          params: byId,
          response: { 204: noContent },
        },
      },
      async ({ actor, params }, reply) => {
        await dismissMessage(services, actor, params.id);
        return reply.code(204).send(null);
      },
    );
  };
