import { z } from "zod";
import { decide } from "../../desk/decisions/decide.ts";
import { propose } from "../../desk/decisions/propose.ts";
import { proposeCancellation } from "../../desk/decisions/propose-cancellation.ts";
import { takeOverCard } from "../../desk/decisions/take-over.ts";
import type { Services } from "../../desk/services.ts";
import { receiptView } from "../../desk/views/booking-view.ts";
import { viewCard } from "../../desk/views/card-view.ts";
import { secondMs } from "../../domain/time.ts";
import type { Routes } from "../routes.ts";
import { booking } from "../schemas/bookings.ts";
import { byId, name, omissible, prose } from "../schemas/common.ts";
import { card } from "../schemas/proposals.ts";

const tags = ["Proposals"];

const waitSeconds = z.coerce
  .number()
  .min(0)
  .max(30)
  .default(0)
  .describe("Seconds to wait for the carrier's first answer, which often brings the receipt.");

export const proposalRoutes =
  (services: Services): Routes =>
  (api) => {
    api.post(
      "/cases/:id/proposals",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Propose an option for approval, or present a denied one again",
          tags,
          params: byId,
          body: z.object({
            optionId: name,
            expectedVersion: z.int(),
            reason: omissible(prose).describe("Needed for any option but the recommended one."),
          }),
          response: { 201: card },
        },
      },
      async ({ actor, params, body }, reply) => {
        const { id } = await propose(services, actor, params.id, body);
        return reply.code(201).send(await viewCard(services, actor, id));
      },
    );

    api.post(
      "/bookings/:id/cancellation-proposals",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Propose to cancel a booking. A manager decides.",
          tags,
          params: byId,
          body: z.object({ reason: prose, bookingReference: omissible(name) }),
          response: { 201: card },
        },
      },
      async ({ actor, params, body }, reply) => {
        const { id } = await proposeCancellation(services, actor, params.id, body);
        return reply.code(201).send(await viewCard(services, actor, id));
      },
    );

    api.post(
      "/proposals/:id/takeover",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Deny a card and propose the same yourself, both or neither",
          tags,
          params: byId,
          body: z.object({ digest: name }),
          response: { 201: card },
        },
      },
      async ({ actor, params, body }, reply) => {
        const { id } = await takeOverCard(services, actor, params.id, body.digest);
        return reply.code(201).send(await viewCard(services, actor, id));
      },
    );

    api.get(
      "/proposals/:id",
      {
        config: { permission: "read" },
        schema: { summary: "Read an approval card", tags, params: byId, response: { 200: card } },
      },
      ({ actor, params }) => viewCard(services, actor, params.id),
    );

    api.post(
      "/proposals/:id/decision",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Approve or deny a card. Repeating an approval returns its booking.",
          tags,
          params: byId,
          querystring: z.object({ wait: waitSeconds }),
          body: z.object({
            decision: z.enum(["approve", "deny"]),
            digest: name,
            reason: omissible(prose),
          }),
          response: {
            200: z.object({
              booking: booking.pick({ id: true, status: true, receipt: true }).nullable(),
            }),
          },
        },
      },
      async ({ actor, params, query, body }) => {
        const made = await decide(services, actor, params.id, {
          ...body,
          waitMs: query.wait * secondMs,
        });
        return { booking: made && { ...made, receipt: receiptView(made) } };
      },
    );
  };
