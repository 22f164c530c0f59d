import { Alert, Button, Group, Loader, Text } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import { ApiProblem } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { Section } from "../ui/section.tsx";
import { ColumnMapping } from "./column-mapping.tsx";
import { CasesToOpen, Changes } from "./effects.tsx";
import { Faults } from "./faults.tsx";
import { ImportReport, Tally, useImport } from "./import-report.tsx";
import { Questions } from "./questions.tsx";
import { importFile, type Preview } from "./upload.ts";
import { useReview } from "./use-review.ts";
import { Vanished } from "./vanished.tsx";

/** One file, from its preview to the outcome of importing it. */
export function FileReview({ file, onLeave }: { file: File; onLeave(): void }) {
  const { query, preview, choices, questions, choose, answer } = useReview(file);
  const start = useAction(() => importFile(file, choices));
  const importId = start.data?.id;
  const isUnanswered = query.error instanceof ApiProblem && query.error.code === "no_answer";

  return (
    <Page
      title={file.name}
      description={!importId && "A preview. Nothing is imported until you say so."}
      actions={
        <>
          <Button variant="default" onClick={onLeave} disabled={start.isPending}>
            Choose another file
          </Button>
          {isUnanswered && <Button onClick={() => query.refetch()}>Read it again</Button>}
          {!importId && (
            <Button
              disabled={!query.data?.ready}
              loading={start.isPending}
              onClick={() => start.mutate()}
            >
              Import
            </Button>
          )}
        </>
      }
    >
      {importId ? (
        <Outcome id={importId} />
      ) : (
        <>
          <ProblemAlert error={start.error ?? query.error} />
          {!preview && query.isFetching && <Reading />}
          {preview && !query.error && <Summary preview={preview} isStale={query.isFetching} />}
          <Questions questions={questions} choices={choices} onAnswer={answer} />
          {preview && <Faults {...preview} />}
          {preview && preview.columns.length > 0 && (
            <ColumnMapping preview={preview} choices={choices} onChoose={choose} />
          )}
          {preview && <CasesToOpen {...preview} />}
        </>
      )}
      <Vanished shipments={query.data?.vanished ?? []} />
      {!importId && preview && <Changes {...preview} />}
    </Page>
  );
}

function Outcome({ id }: { id: string }) {
  return <Loaded query={useImport(id)}>{(report) => <ImportReport report={report} />}</Loaded>;
}

function Reading() {
  return (
    <Group role="status" gap="xs">
      <Loader size="xs" />
      <Text size="sm" c="dimmed">
        Reading the file…
      </Text>
    </Group>
  );
}

function Summary({ preview, isStale }: { preview: Preview; isStale: boolean }) {
  const { ready, reason, missingFields, questions, rejected } = preview;
  const isAsking = missingFields.length > 0 || questions.length > 0;
  return (
    <Section
      title={ready ? "What importing would do" : "Not ready to import"}
      actions={isStale && <Reading />}
    >
      {ready && (
        <Tally counts={{ ...preview, rejectedRows: rejected.length }} casesLabel="Cases to open" />
      )}
      {isAsking && (
        <Text size="sm">
          {missingFields.length > 0
            ? "Choose the columns marked below."
            : "Answer the questions below."}
        </Text>
      )}
      {!ready && !isAsking && (
        <Alert color="red" icon={<IconAlertCircle />}>
          {reason}
        </Alert>
      )}
    </Section>
  );
}
