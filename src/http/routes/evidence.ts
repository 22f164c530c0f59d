import { z } from "zod";
import { caseBundle, caseDocuments } from "../../desk/evidence/bundle.ts";
import type { Services } from "../../desk/services.ts";
import type { Routes } from "../routes.ts";
import { byId } from "../schemas/common.ts";

const tags = ["Evidence"];
const zip = z.instanceof(Buffer).meta({ type: "string", format: "binary" });

export const evidenceRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/cases/:id/bundle",
      {
        config: { permission: "read" },
        schema: {
          summary: "Download a case's evidence bundle, which `scx verify` checks offline",
          tags,
          params: byId,
          response: {
            200: { description: "A zip.", content: { "application/zip": { schema: zip } } },
          },
        },
      },
      async ({ params }, reply) => {
        // Only the id of a case that exists gets as far as the header.
        const bundle = await caseBundle(services, params.id);
        reply.header("content-disposition", `attachment; filename="${params.id}.zip"`);
        return reply.type("application/zip").send(bundle);
      },
    );

    api.get(
      "/cases/:id/packet",
      {
        config: { permission: "read" },
        schema: {
          summary: "Read a case's recovery packet",
          tags,
          params: byId,
          response: { 200: z.object({ markdown: z.string() }) },
        },
      },
      async ({ params }) => ({ markdown: (await caseDocuments(services, params.id)).packet }),
    );
  };
