import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Vitals } from "../desk/health/vitals.ts";
import { secondMs } from "../domain/time.ts";
import type { Api } from "./routes.ts";

declare module "fastify" {
  interface FastifyInstance {
    requestMetrics: Registry;
  }
}

/** Times go by the route's pattern, so that no id becomes a label and the labels stay few. */
export function measureRequests(server: Api): void {
  server.decorate("requestMetrics", new Registry());
  const durations = new Histogram({
    name: "scx_http_request_duration_seconds",
    help: "Time taken to answer a request.",
    labelNames: ["method", "route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60],
    registers: [server.requestMetrics],
  });
  new Gauge({
    name: "scx_files_waiting",
    help: "Uploads and webhook messages that wait for memory to be read in.",
    registers: [server.requestMetrics],
    collect() {
      this.set(server.reading.waiting);
    },
  });
  server.addHook("onResponse", async ({ method, routeOptions }, reply) => {
    const labels = { method, route: routeOptions.url ?? "none", status: reply.statusCode };
    durations.observe(labels, reply.elapsedTime / secondMs);
  });
}

let ofThisProcess: Registry | undefined;

/** The registry is made once, at the first scrape, because its observers can never be stopped. */
export function processMetrics(): Registry {
  if (!ofThisProcess) {
    ofThisProcess = new Registry();
    collectDefaultMetrics({ register: ofThisProcess });
  }
  return ofThisProcess;
}

type Sample = [labels: Record<string, string>, value: number];

/** These metrics are the same on every server. A configured channel is listed even when idle. */
export function workspaceMetrics(vitals: Vitals, channelNames: string[]): Registry {
  const registry = new Registry();
  function gauge(name: string, help: string, value: number | Sample[]): void {
    const samples: Sample[] = typeof value === "number" ? [[{}, value]] : value;
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    if (samples.length === 0) return;
    const metric = new Gauge({ name: `scx_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, sample] of samples) metric.set(labels, sample);
  }

  const { unsettledBookings: bookings, unknownCancellations, unsealedEntries } = vitals;
  const idle = channelNames
    .filter((name) => !vitals.outbox.some(({ channel }) => channel === name))
    .map((channel) => ({ channel, count: 0, oldestSeconds: 0 }));
  const outbox = [...vitals.outbox, ...idle];

  gauge("sending_paused", "1 while nothing is sent to carriers.", Number(vitals.sendingPaused));
  gauge(
    "unsettled_bookings",
    "Bookings whose outcome is not settled.",
    bookings.map(({ status, count }) => [{ status }, count]),
  );
  gauge(
    "oldest_unknown_booking_age_seconds",
    "The longest that a booking has been unknown, or 0 with none.",
    bookings.find(({ status }) => status === "unknown")?.oldestSeconds ?? 0,
  );
  gauge(
    "oldest_unknown_cancellation_age_seconds",
    "The longest that a cancellation has been unknown, or 0 with none.",
    unknownCancellations.oldestSeconds,
  );
  gauge("records_set_aside", "Records that a background job fails on.", vitals.setAside.length);
  gauge("unsealed_entries", "Journal entries that wait to be sealed.", unsealedEntries.count);
  gauge(
    "oldest_unsealed_entry_age_seconds",
    "The longest that an entry has waited to be sealed, or 0 with none.",
    unsealedEntries.oldestSeconds,
  );
  gauge(
    "outbox_waiting_messages",
    "Notifications that are not delivered yet.",
    outbox.map(({ channel, count }) => [{ channel }, count]),
  );
  gauge(
    "oldest_waiting_message_age_seconds",
    "The longest that a notification has waited, or 0 with none.",
    outbox.map(({ channel, oldestSeconds }) => [{ channel }, oldestSeconds]),
  );
  return registry;
}
