import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import type { Choices, Question, Reading } from "./upload.ts";

export type Previewer<Preview> = (
  file: File,
  choices: Choices,
  signal: AbortSignal,
) => Promise<Preview>;

export type Review<Preview extends Reading> = ReturnType<typeof useReview<Preview>>;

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
  const questions = [...new Map(asked.map((question) => [question.option, question])).values()];

  function choose(change: Choices) {
    setChoices({ ...choices, ...change });
  }

  function answer(question: Question, value: string) {
    const { option } = question;
    setAnswered([...answered, question]);
    // Another sheet or encoding has other headers, which the mapping would no longer name.
    const changesHeaders = option === "sheet" || option === "encoding";
    choose({ [option]: value, ...(changesHeaders && { mapping: undefined }) });
  }

  return { query, preview, choices, questions, choose, answer };
}
