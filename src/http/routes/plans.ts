import { z } from "zod";
import { takeOverPlan } from "../../desk/decisions/take-over.ts";
import { decidePlan } from "../../desk/plans/decide-plan.ts";
import { makePlan } from "../../desk/plans/make-plan.ts";
import { presentPlan } from "../../desk/plans/present-plan.ts";
import { readPlan, viewPlan } from "../../desk/plans/view-plan.ts";
import type { Services } from "../../desk/services.ts";
import { planWorkbook } from "../../reports/plan-workbook.ts";
import { download, sendDownload } from "../downloads.ts";
import type { Routes } from "../routes.ts";
import { booking } from "../schemas/bookings.ts";
import { byId, name, omissible, prose } from "../schemas/common.ts";
import * as schemas from "../schemas/plans.ts";

const tags = ["Plans"];

const presented = z.object({
  digest: z.string(),
  proposals: z.array(z.object({ id: z.string(), caseId: z.string(), digest: z.string() })),
  leftOut: schemas.leftOut,
});

export const planRoutes =
  (services: Services): Routes =>
  (api) => {
    api.post(
      "/plans",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Work out what to buy for some cases within one budget. It changes no case.",
          tags,
          body: schemas.planRequest,
          response: { 201: schemas.plan },
        },
      },
      async ({ actor, body: { pinned = [], excluded = [], ...body } }, reply) => {
        const plan = await makePlan(services, actor, { ...body, pinned, excluded });
        return reply.code(201).send(await viewPlan(services, actor, { plan, presentation: null }));
      },
    );

    api.get(
      "/plans/:id",
      {
        config: { permission: "read" },
        schema: {
          summary: "Read a plan, with its cards once it is proposed",
          tags,
          params: byId,
          response: { 200: schemas.plan },
        },
      },
      async ({ actor, params }) => viewPlan(services, actor, await readPlan(services, params.id)),
    );

    api.get(
      "/plans/:id/workbook",
      {
        config: { permission: "read" },
        schema: {
          summary: "Download a plan as an Excel workbook",
          tags,
          params: byId,
          ...download,
        },
      },
      async ({ params }, reply) => {
        const { plan } = await readPlan(services, params.id);
        return sendDownload(reply, `${plan.id}.xlsx`, await planWorkbook(plan));
      },
    );

    api.post(
      "/plans/:id/proposals",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Put up a card for each of a plan's purchases, or present a denied plan again",
          tags,
          params: byId,
          response: { 201: presented },
        },
      },
      async ({ actor, params }, reply) => {
        const { digest, cards, leftOut } = await presentPlan(services, actor, params.id);
        return reply.code(201).send({ digest, proposals: cards, leftOut });
      },
    );

    api.post(
      "/plans/:id/takeover",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Deny a plan and propose the same yourself, both or neither",
          tags,
          params: byId,
          body: z.object({ digest: name }),
          response: { 201: presented },
        },
      },
      async ({ actor, params, body }, reply) => {
        const { digest, cards, leftOut } = await takeOverPlan(
          services,
          actor,
          params.id,
          body.digest,
        );
        return reply.code(201).send({ digest, proposals: cards, leftOut });
      },
    );

    api.post(
      "/plans/:id/decision",
      {
        config: { permission: "decide" },
        schema: {
          summary:
            "Approve or deny all of a plan's cards. Repeating an approval returns its bookings.",
          tags,
          params: byId,
          body: z.object({
            decision: z.enum(["approve", "deny"]),
            digest: name,
            reason: omissible(prose),
          }),
          response: {
            200: z.object({
              bookings: z.array(booking.pick({ id: true, status: true })),
              leftOut: schemas.leftOut,
            }),
          },
        },
      },
      ({ actor, params, body }) => decidePlan(services, actor, params.id, body),
    );
  };
