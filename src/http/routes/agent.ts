import { Problem } from "../problems.ts";
import type { Routes } from "../routes.ts";

export const agentRoutes: Routes = (api) => {
  api.post(
    "/agent/sessions",
    {
      config: { permission: "contribute" },
      schema: { summary: "Ask the agent to investigate a case", tags: ["Agent"] },
    },
    () => {
      const detail = "No agent is configured. Recommendations come from the rules alone.";
      throw new Problem(503, "agent_not_configured", detail);
    },
  );
};
