import { readFile } from "node:fs/promises";
import { z } from "zod";
import type { TrackingSettings } from "../desk/tracking/settings.ts";
import type { Connector } from "../domain/booking/connector.ts";
import type { NotificationSettings } from "../domain/notify/channel.ts";
import { isTimeZone } from "../domain/time.ts";
import { type Partners, partnersSchema } from "../feeds/tracking/options.ts";
import { connectorsConfig } from "./connector-config.ts";
import { CommandError } from "./errors.ts";
import { notificationsConfig } from "./notifications-config.ts";
import { trackingConfig } from "./tracking-config.ts";

const configFile = z.strictObject({
  timeZone: z
    .string()
    .refine(isTimeZone, "must be an IANA zone, such as Europe/Paris")
    .default("UTC"),
  connectors: connectorsConfig,
  tracking: trackingConfig.optional(),
  partners: partnersSchema.optional(),
  notifications: notificationsConfig.optional(),
});

export interface Config {
  timeZone: string;
  connectors: Connector[];
  tracking?: TrackingSettings;
  partners?: Partners;
  notifications?: NotificationSettings;
}

/** With no file, the workspace is in UTC and books by hand. */
export async function readConfig(path: string | undefined): Promise<Config> {
  const parsed = configFile.safeParse(path ? await readJson(path) : {});
  if (!parsed.success) {
    throw new CommandError(`SCX_CONFIG (${path}) is not valid:\n${z.prettifyError(parsed.error)}`);
  }
  return parsed.data;
}

async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    // The parser quotes the text around a fault, and that may be part of a key.
    const message = (error as Error).message.replace(/, (\.{3})?".*/s, "");
    throw new CommandError(`SCX_CONFIG (${path}) could not be read as UTF-8 JSON: ${message}`);
  }
}
