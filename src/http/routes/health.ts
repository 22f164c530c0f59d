import { z } from "zod";
import type { Agent } from "../../agent/agent.ts";
import { availabilityOf } from "../../agent/view.ts";
import type { Api } from "../routes.ts";

/** Under `/api`, with no version, so that a monitor never has to change. */
export function healthRoutes(api: Api, agent?: Agent): void {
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
        summary: "Whether an agent has a key and has been provisioned",
        tags: ["Agent"],
        response: { 200: z.object({ configured: z.boolean() }) },
      },
    },
    async () => ({ configured: (await availabilityOf(agent)) === "ready" }),
  );
}
