import { answerOf, api, type Schemas } from "../api/client.ts";

export type Preview = Schemas["ImportPreview"];
export type Mapping = Partial<Record<string, string | null>>;
export type Question = Schemas["ImportQuestion"];

/** How a file was read, whether it lists shipments, invoices or quotes. */
export interface Reading
  extends Pick<
    Preview,
    | "ready"
    | "reason"
    | "rows"
    | "sheet"
    | "sheets"
    | "columns"
    | "sampleRows"
    | "furtherColumns"
    | "mappingSource"
    | "questions"
    | "rejected"
    | "warnings"
  > {
  fields: { name: string; label: string; required: boolean }[];
  mapping: Mapping;
  missingFields: string[];
  addedColumns?: string[];
}

/** What a person has said about a file. What is left out is remembered, suggested or asked. */
export interface Choices extends Partial<Record<Question["option"], string>> {
  mapping?: Mapping;
  /** The name of the source whose sheet it is. */
  feed?: string;
}

export function previewFile(file: File, choices: Choices, signal: AbortSignal) {
  return answerOf(api.POST("/api/v1/imports/preview", { ...formOf(file, choices), signal }));
}

export function importFile(file: File, choices: Choices) {
  return answerOf(api.POST("/api/v1/imports", formOf(file, choices)));
}

export function formOf(file: File, { mapping, ...answers }: Choices) {
  const form = new FormData();
  if (mapping) form.set("mapping", JSON.stringify(mapping));
  for (const [option, answer] of Object.entries(answers)) if (answer) form.set(option, answer);
  form.set("file", file);
  // The generated types take a file for text. The form is what is sent.
  return { body: { file: file.name }, bodySerializer: () => form };
}

/** Every unread field is sent as null, so that the server does not map it by its name. */
export function withColumn(preview: Reading, shown: Mapping, change: Mapping): Mapping {
  const unread = Object.fromEntries(preview.fields.map(({ name }) => [name, null]));
  return { ...unread, ...shown, ...change };
}
