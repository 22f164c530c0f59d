import { z } from "zod";
import { acceptDelay } from "../../desk/cases/accept-delay.ts";
import { addOption } from "../../desk/cases/add-option.ts";
import type { Desk } from "../../desk/desk.ts";
import { viewCase } from "../../desk/views/case-view.ts";
import type { Routes } from "../routes.ts";
import { fullCase } from "../schemas/cases.ts";
import { byId, omissible, prose } from "../schemas/common.ts";
import { quote, scoredOption } from "../schemas/options.ts";

const tags = ["Cases"];

export const caseRoutes =
  (desk: Desk): Routes =>
  (api) => {
    api.get(
      "/cases/:id",
      {
        config: { permission: "read" },
        schema: { summary: "Read a case", tags, params: byId, response: { 200: fullCase } },
      },
      ({ actor, params }) => viewCase(desk, actor, params.id),
    );

    api.post(
      "/cases/:id/options",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Enter a quote",
          tags,
          params: byId,
          body: quote,
          response: { 201: scoredOption },
        },
      },
      async ({ actor, params, body }, reply) =>
        reply.code(201).send(await addOption(desk, actor, params.id, body)),
    );

    api.post(
      "/cases/:id/acceptance",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Accept what is still at risk",
          tags,
          params: byId,
          body: z.object({ expectedVersion: z.int(), reason: omissible(prose) }),
          response: { 200: fullCase },
        },
      },
      async ({ actor, params, body }) => {
        await acceptDelay(desk, actor, params.id, body);
        return viewCase(desk, actor, params.id);
      },
    );
  };
