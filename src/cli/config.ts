import { readFile } from "node:fs/promises";
import { z } from "zod";
import { httpConnector } from "../carriers/http/connector.ts";
import { manualConnector } from "../carriers/manual/connector.ts";
import type { Connector } from "../domain/booking/connector.ts";
import { isTimeZone } from "../domain/time.ts";
import { CommandError } from "./errors.ts";

const yearSeconds = 365 * 24 * 3600;
const seconds = z.number().min(0).max(yearSeconds);

/** The endpoint is printed on cards and kept in the journal, so it may hold no secret. */
const endpoint = z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
  const { username, password, search, hash } = new URL(text);
  return !username && !password && !search && !hash;
}, "must have no user, password or query. Put credentials in `headers`");

// Strict, because a misspelt declaration would silently change what the engine assumes.
const http = z.strictObject({
  type: z.literal("http"),
  url: endpoint,
  headers: z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/)).optional(),
  timeoutMs: z.int().min(1).max(300_000).optional(),
  deduplicatesForSeconds: seconds.optional(),
  lookup: z.boolean().optional(),
  settlesWithinSeconds: seconds.nullable().optional(),
  maxClockSkewSeconds: seconds.optional(),
  confirmsWithinSeconds: seconds.optional(),
});
const manual = z.strictObject({ type: z.literal("manual") });

const configFile = z.strictObject({
  timeZone: z
    .string()
    .refine(isTimeZone, "must be an IANA zone, such as Europe/Paris")
    .default("UTC"),
  connectors: z
    .record(z.string().regex(/^[\w.-]{1,60}$/), z.discriminatedUnion("type", [http, manual]))
    .default({}),
});

export interface Config {
  timeZone: string;
  connectors: Connector[];
}

/** With no file, the workspace is in UTC and books by hand. */
export async function readConfig(path: string | undefined): Promise<Config> {
  const parsed = configFile.safeParse(path ? await readJson(path) : {});
  if (!parsed.success) {
    throw new CommandError(`SCX_CONFIG (${path}) is not valid:\n${z.prettifyError(parsed.error)}`);
  }

  const settings = { manual: { type: "manual" as const }, ...parsed.data.connectors };
  const connectors = Object.entries(settings).map(([name, each]) => connectorFrom(name, each));
  return { timeZone: parsed.data.timeZone, connectors };
}

function connectorFrom(name: string, settings: z.infer<typeof http | typeof manual>): Connector {
  if (settings.type === "manual") {
    return { ...manualConnector, profile: { ...manualConnector.profile, name } };
  }
  const { type: _, ...rest } = settings;
  return httpConnector(name, rest);
}

async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    const { message } = error as Error;
    throw new CommandError(`SCX_CONFIG (${path}) could not be read as UTF-8 JSON: ${message}`);
  }
}
