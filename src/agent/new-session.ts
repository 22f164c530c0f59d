import type { SessionCreateParams } from "@anthropic-ai/sdk/resources/beta/sessions/sessions";
import { coordinatorModels, type Run } from "../domain/agent/run.ts";
import { madeByUs } from "./definitions.ts";

type Terms = Pick<Run, "model" | "coordinator" | "environmentId" | "budget">;

/** It starts with no message, so a session that is made twice over a lost reply costs nothing. */
export function sessionOn({
  model,
  coordinator,
  environmentId,
  budget,
}: Terms): SessionCreateParams {
  return {
    agent:
      model === coordinatorModels[0]
        ? { type: "agent", ...coordinator }
        : { type: "agent_with_overrides", ...coordinator, model },
    environment_id: environmentId,
    budget: { type: "limit", max_list_cost: { amount: String(budget.minor), currency: "USD" } },
    metadata: madeByUs,
  };
}
