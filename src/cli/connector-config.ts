import { z } from "zod";
import { dcsaConnector } from "../carriers/dcsa/connector.ts";
import { easyPostConnector } from "../carriers/easypost/connector.ts";
import { httpConnector } from "../carriers/http/connector.ts";
import { manualConnector } from "../carriers/manual/connector.ts";
import type { Connector } from "../domain/booking/connector.ts";

const yearSeconds = 365 * 24 * 3600;
const seconds = z.number().min(0).max(yearSeconds);
const timeoutMs = z.int().min(1).max(300_000).optional();
const headers = z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/)).optional();

/** The endpoint is printed on cards and kept in the journal, so it may hold no secret. */
function endpoint(whereSecretsGo: string) {
  return z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
    const { username, password, search, hash } = new URL(text);
    return !username && !password && !search && !hash;
  }, `must have no user, password or query. Put credentials in \`${whereSecretsGo}\``);
}

// Strict, because a misspelt declaration would silently change what the engine assumes.

const http = z.strictObject({
  type: z.literal("http"),
  url: endpoint("headers"),
  headers,
  quotes: z.boolean().optional(),
  timeoutMs,
  deduplicatesForSeconds: seconds.optional(),
  lookup: z.boolean().optional(),
  settlesWithinSeconds: seconds.nullable().optional(),
  maxClockSkewSeconds: seconds.optional(),
  confirmsWithinSeconds: seconds.optional(),
});

const easypost = z.strictObject({
  type: z.literal("easypost"),
  // No default: where money is spent is always written down by whoever runs the server.
  url: endpoint("apiKey"),
  apiKey: z.string().regex(/^[\w-]{8,}$/, "must be an EasyPost API key, with no spaces around it"),
  timeoutMs,
  settlesWithinSeconds: seconds.nullable().optional(),
});

const dcsa = z.strictObject({
  type: z.literal("dcsa"),
  url: endpoint("headers").refine(
    (url) => !/\/v2(\/bookings)?\/*$/.test(url),
    "must stop before /v2, which is added to it",
  ),
  headers,
  notificationSecret: z.base64("must be Base64").min(24, "must be at least 16 bytes").optional(),
  timeoutMs,
  confirmsWithinSeconds: seconds.optional(),
});

const manual = z.strictObject({ type: z.literal("manual") });
const settings = z.discriminatedUnion("type", [http, easypost, dcsa, manual]);

/** The `connectors` of the configuration file. One named `manual` is always among them. */
export const connectorsConfig = z
  .record(z.string().regex(/^[\w.-]{1,60}$/), settings)
  .default({})
  .transform((named) =>
    Object.entries({ manual: { type: "manual" as const }, ...named }).map(([name, each]) =>
      connectorFrom(name, each),
    ),
  );

function connectorFrom(name: string, given: z.infer<typeof settings>): Connector {
  switch (given.type) {
    case "http":
      return httpConnector(name, withoutType(given));
    case "easypost":
      return easyPostConnector(name, withoutType(given));
    case "dcsa":
      return dcsaConnector(name, withoutType(given));
    case "manual":
      return { ...manualConnector, profile: { ...manualConnector.profile, name } };
  }
}

function withoutType<Given extends { type: string }>({ type, ...rest }: Given) {
  return rest;
}
