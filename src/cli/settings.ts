import { resolve } from "node:path";
import { CommandError } from "./errors.ts";

const logLevels = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;
const defaults = { dataDir: "./data", url: "http://127.0.0.1:4700", logLevel: "info" };

export interface Settings {
  dataDir: string;
  databaseUrl?: string;
  configPath?: string;
  signingKeyFile?: string;
  /** The server that client commands talk to. Like `publicUrl`, it has no final slash. */
  url: string;
  token?: string;
  publicUrl?: string;
  logLevel: (typeof logLevels)[number];
}

export const settingsHelp = `
Environment:
  SCX_DATA_DIR    where the workspace is kept (default ${defaults.dataDir})
  DATABASE_URL    a PostgreSQL database, in place of the embedded store
  SCX_CONFIG      a JSON file that sets up connectors
  SCX_KEY_FILE    the key that signs evidence (default evidence/signing-key.pem in SCX_DATA_DIR)
  SCX_PUBLIC_URL  the address that people use, when it is a proxy's
  SCX_LOG_LEVEL   ${logLevels.join(", ")} (default ${defaults.logLevel})
  SCX_URL         the server that client commands use (default ${defaults.url})
  SCX_TOKEN       the API token that they send

For the agent, which is off without a key:
  ANTHROPIC_API_KEY     the key that its runs are billed to
  ANTHROPIC_BASE_URL    a gateway, in place of Anthropic's own address
  SCX_AGENT_BUDGET_USD  what one run may spend (default 5.00)`;

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const given = (name: string) => env[name]?.trim() || undefined;
  const publicUrl = given("SCX_PUBLIC_URL");
  return {
    dataDir: resolve(given("SCX_DATA_DIR") ?? defaults.dataDir),
    databaseUrl: given("DATABASE_URL"),
    configPath: given("SCX_CONFIG"),
    signingKeyFile: given("SCX_KEY_FILE"),
    url: originIn("SCX_URL", given("SCX_URL") ?? defaults.url),
    token: given("SCX_TOKEN"),
    publicUrl: publicUrl && originIn("SCX_PUBLIC_URL", publicUrl),
    logLevel: logLevelIn(given("SCX_LOG_LEVEL") ?? defaults.logLevel),
  };
}

function originIn(name: string, value: string): string {
  const url = URL.canParse(value) ? new URL(value) : null;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new CommandError(
    `${name} must be an http or https address with no path, such as https://scx.example.com.`,
  );
}

function logLevelIn(value: string): Settings["logLevel"] {
  const level = logLevels.find((known) => known === value.toLowerCase());
  if (level) return level;
  throw new CommandError(`SCX_LOG_LEVEL must be one of ${logLevels.join(", ")}.`);
}
