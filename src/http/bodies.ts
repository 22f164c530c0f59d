import multipart from "@fastify/multipart";
import { errorCodes, type FastifyRequest } from "fastify";
import { Refused, tooLarge } from "../domain/refusal.ts";
import type { Api } from "./routes.ts";

export const jsonMegabytesMax = 1;
export const uploadMegabytesMax = 50;
export const webhookMegabytesMax = 10;
export const formFieldsMax = 20;
export const formFieldKilobytesMax = 48;
const jsonNestingMax = 64;
export const megabyte = 1024 * 1024;
/** A form needs this much room for its boundaries, headers and fields. */
const formOverheadBytes = megabyte;

/** Says how many bytes of this request's body will be read at most. */
export function bodyBytesMax(request: FastifyRequest): number {
  const { bodyLimit, schema } = request.routeOptions;
  return schema?.consumes ? uploadMegabytesMax * megabyte + formOverheadBytes : bodyLimit;
}

/** Bodies are JSON, or multipart on a route that reads a file. */
export async function acceptBodies(server: Api): Promise<void> {
  const parseJson = server.getDefaultJsonParser("error", "error");
  server.removeAllContentTypeParsers();
  server.addContentTypeParser<string>(
    "application/json",
    { parseAs: "string", bodyLimit: jsonMegabytesMax * megabyte },
    (request, body, done) => {
      // Many clients name this type on every request, even one with no body.
      if (body === "") return done(null);
      parseJson(request, body, (error, value) => done(error ?? nestingFault(value), value));
    },
  );

  // Read `request.parts()` to its end: `request.file()` can cut a file at the limit, silently.
  await server.register(multipart, {
    limits: {
      fileSize: uploadMegabytesMax * megabyte,
      files: 1,
      fields: formFieldsMax,
      fieldSize: formFieldKilobytesMax * 1024,
    },
  });
  server.addHook("preParsing", async (request) => {
    const isOver = Number(request.headers["content-length"]) > bodyBytesMax(request);
    if (isOver && request.routeOptions.schema?.consumes) {
      throw new server.multipartErrors.RequestFileTooLargeError();
    }
  });
  server.addHook("preValidation", async (request) => {
    const { body, consumes } = request.routeOptions.schema ?? {};
    const takesOnlyJson = body !== undefined && consumes === undefined;
    if (takesOnlyJson && request.isMultipart()) {
      throw new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE();
    }
  });
}

/** Deep nesting is refused, because code that walks a body by recursion would run out of stack. */
export function nestingFault(value: unknown): Refused | null {
  if (!isDeeperThan(jsonNestingMax, value)) return null;
  const message = `The JSON is nested more than ${jsonNestingMax} levels deep.`;
  return new Refused(tooLarge("nested_too_deeply", message));
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** Gives this group of routes each body as the very bytes sent, whatever type it claims. */
export function acceptRawBodies(api: Api): void {
  api.removeAllContentTypeParsers();
  api.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  api.addHook("onRoute", (route) => {
    route.bodyLimit = webhookMegabytesMax * megabyte;
  });
}
