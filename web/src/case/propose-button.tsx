import { Button } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { usePropose } from "../approval/use-propose.ts";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";

interface ProposeButtonProps {
  option: Schemas["Option"];
  shown: Schemas["Case"];
}

export function ProposeButton({ option, shown }: ProposeButtonProps) {
  const isRecommended = shown.recommendation.optionId === option.id;
  const choice = { caseId: shown.id, optionId: option.id, caseVersion: shown.version };
  const propose = usePropose(choice, { toastRefusal: isRecommended });

  if (!shown.allowed.includes("propose")) return null;
  if (isRecommended) {
    return (
      <Button aria-keyshortcuts="p" loading={propose.isPending} onClick={() => propose.mutate("")}>
        Propose
      </Button>
    );
  }
  return (
    <ModalButton label="Choose this instead">
      {(close) => (
        <ReasonModal
          title={`Propose ${option.id}`}
          intro="It is not the recommendation, so your reason goes on the card."
          submitLabel="Propose"
          required
          action={propose}
          onClose={close}
        />
      )}
    </ModalButton>
  );
}
