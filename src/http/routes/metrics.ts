import { Registry } from "prom-client";
import { z } from "zod";
import { readVitals } from "../../desk/health/vitals.ts";
import { channelsOf } from "../../desk/notifications/settings.ts";
import type { Services } from "../../desk/services.ts";
import { bookingStatuses } from "../../domain/booking/lifecycle.ts";
import { processMetrics, workspaceMetrics } from "../metrics.ts";
import type { Routes } from "../routes.ts";
import { instant } from "../schemas/common.ts";

const tags = ["Service"];
const config = { permission: "read" } as const;

const waiting = z.object({
  count: z.int(),
  oldestSeconds: z.number().describe("The longest that one has been so, or 0 with none."),
});

const vitals = z
  .object({
    now: instant.describe("The clock that the rules go by."),
    lastEntryAt: instant.nullable().describe("The latest time in the journal."),
    sendingPaused: z.boolean(),
    resumeObstacle: z.string().nullable().describe("What must be done before sending can resume."),
    unsettledBookings: z.array(waiting.extend({ status: z.enum(bookingStatuses) })),
    unknownCancellations: waiting,
    unsealedEntries: waiting,
    setAside: z
      .array(z.object({ job: z.string(), record: z.string(), failures: z.int() }))
      .describe("The records that this server's background jobs could not get through."),
    outbox: z.array(waiting.extend({ channel: z.string(), isFailing: z.boolean() })),
  })
  .meta({ id: "Vitals" });

export const metricsRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/vitals",
      {
        config,
        schema: {
          summary: "See what is waiting, and for how long",
          tags,
          response: { 200: vitals },
        },
      },
      () => readVitals(services),
    );

    api.get(
      "/metrics",
      {
        config,
        schema: {
          summary: "Read the metrics, in Prometheus's text format",
          tags,
          produces: ["text/plain"],
          response: { 200: z.string() },
        },
      },
      async (_request, reply) => {
        const channels = channelsOf(services).map(({ profile }) => profile.name);
        const workspace = workspaceMetrics(await readVitals(services), channels);
        const all = Registry.merge([workspace, api.requestMetrics, processMetrics()]);
        return reply.type(all.contentType).send(await all.metrics());
      },
    );
  };
