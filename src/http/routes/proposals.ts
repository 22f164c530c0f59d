import { z } from "zod";
import { decide } from "../../desk/decisions/decide.ts";
import { propose } from "../../desk/decisions/propose.ts";
import { proposeCancellation } from "../../desk/decisions/propose-cancellation.ts";
import type { Desk } from "../../desk/desk.ts";
import { viewCard } from "../../desk/views/card-view.ts";
import type { Routes } from "../routes.ts";
import { bookingStatus } from "../schemas/bookings.ts";
import { byId, name, omissible, prose } from "../schemas/common.ts";
import { card } from "../schemas/proposals.ts";

const tags = ["Proposals"];

export const proposalRoutes =
  (desk: Desk): Routes =>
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
        const { id } = await propose(desk, actor, params.id, body);
        return reply.code(201).send(await viewCard(desk, actor, id));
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
        const { id } = await proposeCancellation(desk, actor, params.id, body);
        return reply.code(201).send(await viewCard(desk, actor, id));
      },
    );

    api.get(
      "/proposals/:id",
      {
        config: { permission: "read" },
        schema: { summary: "Read an approval card", tags, params: byId, response: { 200: card } },
      },
      ({ actor, params }) => viewCard(desk, actor, params.id),
    );

    api.post(
      "/proposals/:id/decision",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Approve or deny a card. Repeating an approval returns its booking.",
          tags,
          params: byId,
          body: z.object({
            decision: z.enum(["approve", "deny"]),
            digest: name,
            reason: omissible(prose),
          }),
          response: {
            200: z.object({
              booking: z.object({ id: z.string(), status: bookingStatus }).nullable(),
            }),
          },
        },
      },
      async ({ actor, params, body }) => ({ booking: await decide(desk, actor, params.id, body) }),
    );
  };
