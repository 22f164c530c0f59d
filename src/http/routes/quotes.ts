import { z } from "zod";
import { cargoActions, saveCargo, viewCargo } from "../../desk/quotes/cargo.ts";
import { getQuotes } from "../../desk/quotes/get-quotes.ts";
import { outcomeStatuses } from "../../desk/quotes/record-quotes.ts";
import type { Services } from "../../desk/services.ts";
import { cargoParts } from "../../domain/decision/cargo.ts";
import type { Routes } from "../routes.ts";
import { cargo } from "../schemas/cargo.ts";
import { byId, name } from "../schemas/common.ts";

const tags = ["Cases"];
const parts = z.array(z.enum(cargoParts));

const caseCargo = z
  .object({
    saved: cargo.nullable(),
    suggested: cargo.describe("What is saved, failing that what was entered for like shipments."),
    connectors: z.array(
      z.object({ name: z.string(), givesQuotes: z.boolean(), sends: parts, missing: parts }),
    ),
    allowed: z.array(z.enum(cargoActions)),
  })
  .meta({ id: "CaseCargo" });

const outcome = z
  .object({
    connector: z.string(),
    status: z.enum(outcomeStatuses),
    message: z.string(),
    optionIds: z.array(z.string()).describe("The options that it added to the case."),
    carrierText: z.string().nullable().describe("The carrier's own words. Untrusted."),
  })
  .meta({ id: "QuoteOutcome" });

export const quoteRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/cases/:id/cargo",
      {
        config: { permission: "read" },
        schema: {
          summary: "Read a case's cargo details, and what each connector still needs",
          tags,
          params: byId,
          response: { 200: caseCargo },
        },
      },
      ({ actor, params }) => viewCargo(services, actor, params.id),
    );

    api.put(
      "/cases/:id/cargo",
      {
        config: { permission: "contribute" },
        schema: {
          summary:
            "Replace the cargo details. Quotes that were given for others become ineligible.",
          tags,
          params: byId,
          body: cargo,
          response: { 200: caseCargo },
        },
      },
      async ({ actor, params, body }) => {
        await saveCargo(services, actor, params.id, body);
        return viewCargo(services, actor, params.id);
      },
    );

    api.post(
      "/cases/:id/quotes",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Ask connectors for quotes. Each one's are on the case as soon as it answers.",
          tags,
          params: byId,
          body: z
            .object({
              connectors: z.array(name).min(1).optional().describe("By default, all that can."),
            })
            .nullish(),
          response: { 200: z.object({ outcomes: z.array(outcome) }) },
        },
      },
      ({ actor, params, body }) => getQuotes(services, actor, params.id, body?.connectors),
    );
  };
