import { queryOptions } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import type { paths } from "../api/schema.gen.ts";

export type Run = Schemas["AgentRun"];
type InputRoute = paths["/api/v1/agent/sessions/{id}/input"]["post"];
export type RunInput = InputRoute["requestBody"]["content"]["application/json"];

export function agentQuery(caseId: string) {
  return queryOptions({
    queryKey: ["cases", caseId, "agent"],
    queryFn: () => answerOf(api.GET("/api/v1/cases/{id}/agent", byId(caseId))),
    refetchInterval: ({ state }) => state.data?.availability !== "not_configured" && 3000,
  });
}

/** The server follows the run and a page only reads it, so closing the page loses nothing. */
export function runQuery(id: string) {
  return queryOptions({
    queryKey: ["agent", id],
    queryFn: () => answerOf(api.GET("/api/v1/agent/sessions/{id}", byId(id))),
    refetchInterval: ({ state }) => (state.data?.isActive ? 700 : 4000),
  });
}

export function sendTo(runId: string, body: RunInput): Promise<Run> {
  return answerOf(api.POST("/api/v1/agent/sessions/{id}/input", { ...byId(runId), body }));
}
