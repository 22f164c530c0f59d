import type { FastifyRequest } from "fastify";
import type { Upload } from "../desk/imports/upload.ts";
import { invalid, Refused } from "../domain/refusal.ts";
import { untrusted } from "../domain/text.ts";

/** The one file of a multipart form, with the fields on either side of it. */
export async function receiveUpload(request: FastifyRequest): Promise<Upload> {
  const form = new Map<string, string>();
  let file: Omit<Upload, "form"> | undefined;
  for await (const part of request.parts()) {
    if (part.type === "file") {
      const fileName = untrusted((part.filename || "upload").slice(0, 200)).untrusted;
      file = { fileName, bytes: await part.toBuffer() };
    } else {
      // A part that is labelled as JSON arrives parsed.
      const { fieldname, value } = part;
      form.set(fieldname, typeof value === "string" ? value : JSON.stringify(value));
    }
  }
  if (file) return { ...file, form: Object.fromEntries(form) };
  throw new Refused(invalid("file_missing", "Attach the file as the form field file.", "file"));
}
