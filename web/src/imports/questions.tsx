import { Radio, Stack } from "@mantine/core";
import { Section } from "../ui/section.tsx";
import type { Choices, Question } from "./upload.ts";

interface QuestionsProps {
  questions: Question[];
  choices: Choices;
  onAnswer(question: Question, answer: string): void;
}

export function Questions({ questions, choices, onAnswer }: QuestionsProps) {
  if (questions.length === 0) return null;
  return (
    <Section title="Questions" description="What the file leaves open is asked, and never guessed.">
      <Stack>
        {questions.map((question) => (
          <Radio.Group
            key={question.option}
            label={question.message}
            value={choices[question.option] ?? null}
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
