import { useNavigate } from "@tanstack/react-router";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";

interface Choice {
  caseId: string;
  optionId: string;
  caseVersion: number;
}

/** Puts an option on a card, for the reason given, and opens the card. */
export function usePropose({ caseId, optionId, caseVersion }: Choice, { toastRefusal = false }) {
  const navigate = useNavigate();
  return useAction(
    (reason: string) => {
      const body = { optionId, expectedVersion: caseVersion, reason };
      return answerOf(api.POST("/api/v1/cases/{id}/proposals", { ...byId(caseId), body }));
    },
    { onDone: ({ id }) => navigate({ to: "/proposals/$id", params: { id } }), toastRefusal },
  );
}
