import { z } from "zod";
import { takeNotification } from "../../desk/bookings/take-notification.ts";
import type { Services } from "../../desk/services.ts";
import { Problem } from "../problems.ts";
import { noContent, type Routes } from "../routes.ts";
import { name } from "../schemas/common.ts";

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
        return reply.code(204).header("api-version", "2.0.5").send(null);
      },
    );
  };
