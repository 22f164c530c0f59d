import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import type { Choices, Question, Reading } from "./upload.ts";

export type Previewer<Preview> = (
  file: File,
  choices: Choices,
  signal: AbortSignal,
) => Promise<Preview>;

export type Review<Preview extends Reading> = ReturnType<typeof useReview<Preview>>;

/** Each column has a question of its own, though one option carries all of their answers. */
export function keyOf({ option, column }: Question): string {
  return option === "columnUses" ? `${option} ${column}` : option;
}

export function answerTo(question: Question, choices: Choices): string | null {
  const { option, column } = question;
  if (option !== "columnUses") return choices[option] ?? null;
  const answerIn = (json = "{}") => JSON.parse(json)[column ?? ""];
  return (
    question.choices.find((it) => answerIn(it.value) === answerIn(choices[option]))?.value ?? null
  );
}

/** A file's preview, read again after each choice that a person makes about it. */
export function useReview<Preview extends Reading>(file: File, previewFile: Previewer<Preview>) {
  const [choices, setChoices] = useState<Choices>({});
  const [answered, setAnswered] = useState<Question[]>([]);
  const query = useQuery({
    queryKey: ["import-preview", useId(), choices],
    queryFn: ({ signal }) => previewFile(file, choices, signal),
    // Each reading uploads the whole file, so only a new choice asks for one.
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });

  // The last preview stays on show, so that a choice that is refused can be taken back.
  const [preview, setPreview] = useState<Preview>();
  if (query.data && query.data !== preview) setPreview(query.data);

  // The server stops asking what has been answered, but the answer must stay open to change.
  const asked = [...answered, ...(preview?.questions ?? [])];
  const questions = [...new Map(asked.map((question) => [keyOf(question), question])).values()];

  function choose(change: Choices) {
    setChoices({ ...choices, ...change });
  }

  function answer(question: Question, value: string) {
    const { option, column } = question;
    setAnswered([...answered, question]);
    if (option === "columnUses" && column) {
      const uses = { ...JSON.parse(choices[option] ?? "{}"), [column]: JSON.parse(value)[column] };
      return choose({ [option]: JSON.stringify(uses) });
    }
    // Another sheet or encoding has other headers, which the mapping would no longer name.
    const changesHeaders = option === "sheet" || option === "encoding";
    choose({ [option]: value, ...(changesHeaders && { mapping: undefined }) });
  }

  return { query, preview, choices, questions, choose, answer };
}
