import type { FastifyBaseLogger, FastifyRequest } from "fastify";

/**
 * Lists what may be logged, rather than what may not: headers, bodies and queries carry secrets,
 * and a database error carries the parameters of its statement.
 */
export function withoutSecrets(logger: FastifyBaseLogger): FastifyBaseLogger {
  const serializers = {
    req: requestOnRecord,
    err: errorOnRecord,
    // @fastify/multipart traces these, with every header of the request in them.
    busboyOptions: () => undefined,
  };
  return logger.child({}, { serializers });
}

function requestOnRecord({ method, url, ip, actor }: FastifyRequest) {
  return { method, path: pathOf(url), ip, actorId: actor?.id };
}

export function errorOnRecord(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, cause } = error;
  return { type: name, message, stack, cause: cause ? errorOnRecord(cause) : undefined };
}

export function pathOf(url: string): string {
  return url.replace(/\?.*/s, "");
}
