import multipart from "@fastify/multipart";
import { errorCodes } from "fastify";
import type { Api } from "./routes.ts";

export const jsonMegabytesMax = 1;
export const uploadMegabytesMax = 50;
export const webhookMegabytesMax = 10;
const megabyte = 1024 * 1024;

/** Bodies are JSON, or multipart on a route that reads a file. */
export async function acceptBodies(server: Api): Promise<void> {
  const parseJson = server.getDefaultJsonParser("error", "error");
  server.removeAllContentTypeParsers();
  server.addContentTypeParser<string>(
    "application/json",
    { parseAs: "string", bodyLimit: jsonMegabytesMax * megabyte },
    // Many clients name this type on every request, even one with no body.
    (request, body, done) => (body === "" ? done(null) : parseJson(request, body, done)),
  );

  // Read `request.parts()` to its end: `request.file()` can cut a file at the limit, silently.
  await server.register(multipart, {
    limits: { fileSize: uploadMegabytesMax * megabyte, files: 1, fields: 20 },
  });
  server.addHook("preValidation", async (request) => {
    const { body, consumes } = request.routeOptions.schema ?? {};
    const takesOnlyJson = body !== undefined && consumes === undefined;
    if (takesOnlyJson && request.isMultipart()) {
      throw new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE();
    }
  });
}

/** For one group of routes: the body is a `Buffer` of the very bytes sent, whatever type they claim. */
export function acceptRawBodies(api: Api): void {
  api.removeAllContentTypeParsers();
  api.addContentTypeParser(
    "*",
    { parseAs: "buffer", bodyLimit: webhookMegabytesMax * megabyte },
    (_request, body, done) => done(null, body),
  );
}
