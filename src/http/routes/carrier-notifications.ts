import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { takeNotification } from "../../desk/bookings/take-notification.ts";
import type { Services } from "../../desk/services.ts";
import { Problem, problemDocument } from "../problems.ts";
import { noContent, type Routes } from "../routes.ts";
import { name } from "../schemas/common.ts";

/** A problem document may have more members, so it also gets those of DCSA's `ErrorResponse`. */
function withDcsaError(problem: string, { method, url }: FastifyRequest): string {
  const facts = problemDocument.parse(JSON.parse(problem));
  return JSON.stringify({
    ...facts,
    httpMethod: method,
    requestUri: url,
    statusCode: facts.status,
    statusCodeText: facts.title,
    errorDateTime: new Date().toISOString(),
    errors: [{ errorCodeText: facts.code, errorCodeMessage: facts.detail }],
  });
}

export const carrierNotificationRoutes =
  (services: Services): Routes =>
  (api) => {
    api.removeAllContentTypeParsers();
    api.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) =>
      done(null, body),
    );

    // The standard fixes the end of the path, and a carrier adds it to the address that it is given.
    api.post(
      "/connectors/:name/v2/booking-notifications",
      {
        config: { permission: "public" },
        async onSend(request, reply, payload) {
          reply.header("api-version", "2.0.5");
          const isProblem = reply.statusCode >= 400 && typeof payload === "string";
          return isProblem ? withDcsaError(payload, request) : payload;
        },
        schema: {
          summary: "Take a DCSA carrier's signed notification about a booking",
          tags: ["Bookings"],
          params: z.object({ name }),
          response: { 204: noContent },
        },
      },
      async ({ params, headers, body, log }, reply) => {
        const bytes = body instanceof Uint8Array ? body : new Uint8Array();
        const outcome = await takeNotification(services, params.name, { body: bytes, headers });
        if (outcome === "bad_signature") {
          const detail =
            "Notification-Signature is not that of this body under this connector's secret.";
          log.warn(`A carrier's notification was refused. ${detail}`);
          throw new Problem(403, "bad_signature", detail);
        }
        if (outcome === "unreadable") {
          throw new Problem(
            400,
            "unreadable_notification",
            "This is not a DCSA Booking 2.0 notification.",
          );
        }
        return reply.code(204).send(null);
      },
    );
  };
