import { NativeSelect, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { FormModal } from "../ui/form-modal.tsx";
import { ModalButton } from "../ui/modal-button.tsx";
import { Section } from "../ui/section.tsx";

interface FeedChoiceProps {
  name: string;
  /** The sources that have sent sheets before. */
  known: string[];
  onChoose(name: string): void;
}

/** Whose word a sheet is. */
export function FeedChoice({ name, known, onChoose }: FeedChoiceProps) {
  const choices = [...new Set([...known, name])].map((value) => ({
    value,
    label: known.includes(value) ? value : `${value} (new)`,
  }));
  return (
    <Section
      title="Whose sheet this is"
      description="A sheet corrects what its own source said before. Keep your ERP and each forwarder apart."
      actions={
        <ModalButton label="Name a new source" size="xs">
          {(close) => <NameModal onChoose={onChoose} onClose={close} />}
        </ModalButton>
      }
    >
      <NativeSelect
        aria-label="Source"
        maw={340}
        data={choices}
        value={name}
        onChange={({ target }) => onChoose(target.value)}
      />
    </Section>
  );
}

function NameModal({ onChoose, onClose }: Pick<FeedChoiceProps, "onChoose"> & { onClose(): void }) {
  const [name, setName] = useInputState("");
  return (
    <FormModal
      title="Name a new source"
      intro="The name is shown beside every value that comes from its sheets."
      submitLabel="Use this name"
      action={{ isPending: false, error: null }}
      onSubmit={() => {
        onChoose(name.trim());
        onClose();
      }}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="ERP export, or the forwarder's name"
        required
        pattern=".*\S.*"
        maxLength={60}
        data-autofocus
        value={name}
        onChange={setName}
      />
    </FormModal>
  );
}
