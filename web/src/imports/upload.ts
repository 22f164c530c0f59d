import { answerOf, api, type Schemas } from "../api/client.ts";

export type Preview = Schemas["ImportPreview"];
export type Mapping = Preview["mapping"];
export type Question = Schemas["ImportQuestion"];

/** What a person has said about a file. What is left out is remembered, suggested or asked. */
export interface Choices extends Partial<Record<Question["option"], string>> {
  mapping?: Mapping;
}

export function previewFile(file: File, choices: Choices, signal: AbortSignal) {
  return answerOf(api.POST("/api/v1/imports/preview", { ...formOf(file, choices), signal }));
}

export function importFile(file: File, choices: Choices) {
  return answerOf(api.POST("/api/v1/imports", formOf(file, choices)));
}

function formOf(file: File, { mapping, ...answers }: Choices) {
  const form = new FormData();
  if (mapping) form.set("mapping", JSON.stringify(mapping));
  for (const [option, answer] of Object.entries(answers)) if (answer) form.set(option, answer);
  form.set("file", file);
  // The generated types take a file for text. The form is what is sent.
  return { body: { file: file.name }, bodySerializer: () => form };
}

/** Null for every field that is not read, so that the server adds none by its name. */
export function withColumn(preview: Preview, shown: Mapping, change: Mapping): Mapping {
  const unread = Object.fromEntries(preview.fields.map(({ name }) => [name, null]));
  return { ...unread, ...shown, ...change };
}
