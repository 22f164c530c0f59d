import { Alert, Button, Group, Loader, Radio, Stack, Text } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { ApiProblem } from "../api/client.ts";
import type { Action } from "../api/use-action.ts";
import { Page } from "../ui/page.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { Section } from "../ui/section.tsx";
import { ColumnMapping } from "./column-mapping.tsx";
import { Faults } from "./faults.tsx";
import type { Choices, Question, Reading } from "./upload.ts";
import { answerTo, keyOf, type Review } from "./use-review.ts";

interface ReviewPageProps<Preview extends Reading> {
  file: File;
  review: Review<Preview>;
  start: Action<void>;
  onLeave(): void;
  tally(preview: Preview): ReactNode;
  /** The sentence that says what a rejected row means for the other rows. */
  consequence?: string;
  /** The outcome takes the preview's place once the import has started. */
  outcome: ReactNode;
  /** The control for choosing the file's source. */
  source?: ReactNode;
  children?: ReactNode;
}

/** One file of any kind, from its preview to the outcome of importing it. */
export function ReviewPage<Preview extends Reading>(props: ReviewPageProps<Preview>) {
  const { file, review, start, onLeave, tally, consequence, outcome, source, children } = props;
  const { query, preview, choices, questions, choose, answer } = review;
  const isUnanswered = query.error instanceof ApiProblem && query.error.code === "no_answer";

  return (
    <Page
      title={file.name}
      description={!start.isSuccess && "A preview. Nothing is imported until you say so."}
      actions={
        <>
          <Button variant="default" onClick={onLeave} disabled={start.isPending}>
            Choose another file
          </Button>
          {isUnanswered && <Button onClick={() => query.refetch()}>Read it again</Button>}
          {!start.isSuccess && (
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
      {start.isSuccess ? (
        outcome
      ) : (
        <>
          <ProblemAlert error={start.error ?? query.error} />
          {!preview && query.isFetching && <Progress />}
          {preview && !query.error && (
            <Summary preview={preview} isStale={query.isFetching}>
              {tally(preview)}
            </Summary>
          )}
          {source}
          <Questions questions={questions} choices={choices} onAnswer={answer} />
          {preview && <Faults {...preview} consequence={consequence} />}
          {preview && preview.columns.length > 0 && (
            <ColumnMapping preview={preview} choices={choices} onChoose={choose} />
          )}
        </>
      )}
      {children}
    </Page>
  );
}

function Progress() {
  return (
    <Group role="status" gap="xs">
      <Loader size="xs" />
      <Text size="sm" c="dimmed">
        Reading the file…
      </Text>
    </Group>
  );
}

interface SummaryProps {
  preview: Reading;
  isStale: boolean;
  children: ReactNode;
}

function Summary({ preview, isStale, children }: SummaryProps) {
  const { ready, reason, missingFields, questions } = preview;
  const isAsking = missingFields.length > 0 || questions.length > 0;
  return (
    <Section
      title={ready ? "What importing would do" : "Not ready to import"}
      actions={isStale && <Progress />}
    >
      {ready && children}
      {isAsking && (
        <Text size="sm">
          {questions.length > 0
            ? "Answer the questions below."
            : "Choose the columns marked below."}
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

interface QuestionsProps {
  questions: Question[];
  choices: Choices;
  onAnswer(question: Question, answer: string): void;
}

function Questions({ questions, choices, onAnswer }: QuestionsProps) {
  if (questions.length === 0) return null;
  return (
    <Section title="Questions" description="What the file leaves open is asked, and never guessed.">
      <Stack>
        {questions.map((question) => (
          <Radio.Group
            key={keyOf(question)}
            label={question.message}
            value={answerTo(question, choices)}
            onChange={(answer) => onAnswer(question, answer)}
          >
            <Stack gap="xs" mt="xs">
              {question.choices.map(({ value, label }) => (
                <Radio key={value} value={value} label={label} />
              ))}
            </Stack>
          </Radio.Group>
        ))}
      </Stack>
    </Section>
  );
}
