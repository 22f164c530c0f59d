import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { counted } from "../ui/format.ts";
import { ReasonModal } from "../ui/reason-modal.tsx";

export function AcceptModal({ shown, onClose }: { shown: Schemas["Case"]; onClose(): void }) {
  // News that arrives while this is open must refuse it, and not be accepted unread.
  const [{ id, version: expectedVersion, risk }] = useState(shown);
  const accept = useAction(
    (reason: string) =>
      answerOf(
        api.POST("/api/v1/cases/{id}/acceptance", {
          ...byId(id),
          body: { expectedVersion, reason },
        }),
      ),
    { onDone: onClose },
  );

  return (
    <ReasonModal
      title="Accept the delay"
      intro={`Nothing is booked for the ${counted(risk.units, "unit")} at risk. The case comes back if things get worse.`}
      submitLabel="Accept"
      action={accept}
      onClose={onClose}
    />
  );
}
