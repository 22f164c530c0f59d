import type { MultipartValue } from "@fastify/multipart";
import type { FastifyRequest } from "fastify";
import type { Upload } from "../desk/imports/upload.ts";
import { invalid, Refused, tooLarge } from "../domain/refusal.ts";
import { untrusted } from "../domain/text.ts";
import { formFieldKilobytesMax, nestingFault } from "./bodies.ts";
import { awaitTurnToRead } from "./capacity.ts";

interface Form {
  form: Upload["form"];
  file: Omit<Upload, "form"> | undefined;
}

const forms = new WeakMap<FastifyRequest, Form>();

/** Receives a form's one file and its fields, and waits for a turn to read the file. */
export async function receiveUpload(request: FastifyRequest): Promise<Upload> {
  const { form, file } = await readForm(request);
  if (!file) {
    throw new Refused(invalid("file_missing", "Attach the file as the form field file.", "file"));
  }
  await awaitTurnToRead(request, file.bytes);
  return { ...file, form };
}

/** A body arrives only once, so whoever asks second is given what the first read. */
export async function readForm(request: FastifyRequest): Promise<Form> {
  const form = forms.get(request) ?? (await readParts(request));
  forms.set(request, form);
  return form;
}

async function readParts(request: FastifyRequest): Promise<Form> {
  const fields = new Map<string, string>();
  let file: Form["file"];
  for await (const part of request.parts()) {
    if (part.type === "file") {
      const fileName = untrusted((part.filename || "upload").slice(0, 200)).untrusted;
      file = { fileName, bytes: await part.toBuffer() };
    } else {
      fields.set(part.fieldname, textOf(part));
    }
  }
  return { form: Object.fromEntries(fields), file };
}

/** A part that is labelled as JSON arrives parsed. */
function textOf({ value, valueTruncated }: MultipartValue): string {
  if (valueTruncated) {
    const message = `A field of the form is over the limit of ${formFieldKilobytesMax} KB.`;
    throw new Refused(tooLarge("field_too_large", message));
  }
  const fault = nestingFault(value);
  if (fault) throw fault;
  return typeof value === "string" ? value : JSON.stringify(value);
}
