import { z } from "zod";
import type { Api } from "../routes.ts";

/** Under `/api`, with no version, so that a monitor never has to change. */
export function healthRoutes(api: Api): void {
  api.get(
    "/health",
    {
      config: { permission: "public" },
      schema: {
        summary: "Whether the server is up",
        tags: ["Service"],
        response: { 200: z.object({ status: z.literal("ok") }) },
      },
    },
    () => ({ status: "ok" as const }),
  );

  api.get(
    "/agent/health",
    {
      config: { permission: "public" },
      schema: {
        summary: "Whether an agent is configured",
        tags: ["Agent"],
        response: { 200: z.object({ configured: z.boolean() }) },
      },
    },
    () => ({ configured: false }),
  );
}
