import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";

export type Progress =
  Pick<Schemas["QuoteOutcome"], "status" | "message" | "carrierText"> | "asking";

/** One request for each connector, so that each one's answer is shown as it comes. */
export function useQuoting(caseId: string) {
  const queries = useQueryClient();
  const [progress, setProgress] = useState(new Map<string, Progress>());
  const note = (name: string, news: Progress) =>
    setProgress((known) => new Map(known).set(name, news));

  async function ask(name: string) {
    note(name, "asking");
    const body = { connectors: [name] };
    try {
      const { outcomes } = await answerOf(
        api.POST("/api/v1/cases/{id}/quotes", { ...byId(caseId), body }),
      );
      for (const outcome of outcomes) note(name, outcome);
    } catch (error) {
      note(name, { status: "no_answer", message: (error as Error).message, carrierText: null });
    }
    await queries.invalidateQueries();
  }

  return { progress, ask };
}
