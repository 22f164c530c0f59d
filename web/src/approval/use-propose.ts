import { useNavigate } from "@tanstack/react-router";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";

interface Choice {
  caseId: string;
  optionId: string;
  caseVersion: number;
}

function propose({ caseId, optionId, caseVersion }: Choice, reason: string) {
  const body = { optionId, expectedVersion: caseVersion, reason };
  return answerOf(api.POST("/api/v1/cases/{id}/proposals", { ...byId(caseId), body }));
}

export function useOpenCard() {
  const navigate = useNavigate();
  return ({ id }: { id: string }) => navigate({ to: "/proposals/$id", params: { id } });
}

/** Puts an option on a card, for the reason given, and opens the card. */
export function usePropose(choice: Choice, { toastRefusal = false }) {
  const onDone = useOpenCard();
  return useAction((reason: string) => propose(choice, reason), { onDone, toastRefusal });
}
