import { z } from "zod";
import { fetchLabel } from "../../desk/bookings/label.ts";
import type { Services } from "../../desk/services.ts";
import { Problem } from "../problems.ts";
import type { Routes } from "../routes.ts";
import { byId } from "../schemas/common.ts";

const file = z.custom<Buffer>().meta({ type: "string", format: "binary" });

export const labelRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/bookings/:id/label",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Download a booking's shipping label",
          tags: ["Bookings"],
          params: byId,
          produces: ["application/octet-stream"],
          response: { 200: file },
        },
      },
      async ({ actor, params }, reply) => {
        const label = await fetchLabel(services, actor, params.id);
        if (!label) {
          const detail =
            "The carrier did not give the label just now. The booking is not affected.";
          throw new Problem(502, "label_unavailable", detail);
        }
        return reply
          .type(label.mediaType)
          .header(
            "content-disposition",
            `attachment; filename="${params.id}-label.${label.extension}"`,
          )
          .send(Buffer.from(label.bytes));
      },
    );
  };
