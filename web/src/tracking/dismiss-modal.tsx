import { answerOf, api } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { ReasonModal } from "../ui/form-modal.tsx";

interface DismissModalProps {
  eventIds: string[];
  title: string;
  intro: string;
  submitLabel: string;
  onClose(): void;
}

export function DismissModal({ eventIds, ...modal }: DismissModalProps) {
  const dismiss = useAction(
    (reason: string) =>
      answerOf(api.POST("/api/v1/tracking/dismissals", { body: { eventIds, reason } })),
    { onDone: modal.onClose },
  );
  return <ReasonModal {...modal} action={dismiss} />;
}
