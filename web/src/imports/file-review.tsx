import { NativeSelect, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useAction } from "../api/use-action.ts";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";
import { caseListsOf, changeListOf, EffectSections, OrdersToStop } from "./effects.tsx";
import { consequenceFor, ImportReport, Tally, useImport } from "./import-report.tsx";
import { ReviewPage } from "./review-page.tsx";
import { importFile, previewFile } from "./upload.ts";
import { useReview } from "./use-review.ts";
import { Vanished } from "./vanished.tsx";

/** Previews and imports a file of shipments or tracking events. */
export function FileReview({ file, onLeave }: { file: File; onLeave(): void }) {
  const review = useReview(file, previewFile);
  const start = useAction(() => importFile(file, review.choices));
  const preview = start.isSuccess ? undefined : review.preview;

  return (
    <ReviewPage
      {...{ file, review, start, onLeave }}
      consequence={preview && consequenceFor(preview)}
      tally={(counts) => (
        <Stack gap="sm">
          <Tally counts={{ ...counts, rejectedRows: counts.rejected.length }} isDone={false} />
          <OrdersToStop {...counts} />
        </Stack>
      )}
      source={
        preview?.feed &&
        preview.columns.length > 0 && (
          <FeedChoice
            name={review.query.data?.feed?.name ?? review.choices.feed ?? preview.feed.name}
            known={preview.feeds}
            onChoose={(feed) => review.choose({ feed })}
          />
        )
      }
      outcome={start.data && <Outcome id={start.data.id} />}
    >
      {preview && <EffectSections lists={caseListsOf(preview)} />}
      <Vanished shipments={review.query.data?.vanished ?? []} />
      {preview && (
        <EffectSections
          lists={[
            changeListOf("What would change", preview.changes, preview.created + preview.updated),
          ]}
        />
      )}
    </ReviewPage>
  );
}

function Outcome({ id }: { id: string }) {
  return <Loaded query={useImport(id)}>{(report) => <ImportReport report={report} />}</Loaded>;
}

interface FeedChoiceProps {
  name: string;
  /** The sources that have sent sheets before. */
  known: string[];
  onChoose(name: string): void;
}

/** Lets a person say which source a sheet comes from. */
function FeedChoice({ name, known, onChoose }: FeedChoiceProps) {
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
