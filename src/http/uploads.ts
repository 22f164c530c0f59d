import type { MultipartValue } from "@fastify/multipart";
import type { FastifyRequest } from "fastify";
import type { Upload } from "../desk/imports/upload.ts";
import { invalid, Refused, tooLarge } from "../domain/refusal.ts";
import { untrusted } from "../domain/text.ts";
import { formFieldKilobytesMax, nestingFault } from "./bodies.ts";
import { awaitTurnToRead } from "./capacity.ts";

/** The one file of a multipart form, with the fields on either side of it, once it may be read. */
export async function receiveUpload(request: FastifyRequest): Promise<Upload> {
  const form = new Map<string, string>();
  let file: Omit<Upload, "form"> | undefined;
  for await (const part of request.parts()) {
    if (part.type === "file") {
      const fileName = untrusted((part.filename || "upload").slice(0, 200)).untrusted;
      file = { fileName, bytes: await part.toBuffer() };
    } else {
      form.set(part.fieldname, textOf(part));
    }
  }
  if (!file) {
    throw new Refused(invalid("file_missing", "Attach the file as the form field file.", "file"));
  }
  await awaitTurnToRead(request, file.bytes);
  return { ...file, form: Object.fromEntries(form) };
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
