import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { StoreSettings } from "../../src/store/open.ts";
import { root, scx } from "../support/cli.ts";
import type { Carrier } from "./carrier.ts";
import { Server } from "./server.ts";

export interface FleetOptions {
  /** Node's arguments, in place of the plain command. */
  command?: string[];
  store: StoreSettings;
  carrier: Carrier;
  size: number;
  /** For the configuration files, where they must outlive the data folder. */
  configDir?: string;
  extraEnv?: NodeJS.ProcessEnv;
}

export interface Answer<Body> {
  status: number;
  body: Body;
}

export type Fleet = Awaited<ReturnType<typeof startFleet>>;

/** Servers on one store, set up as an admin would: by the command line and a configuration file. */
export async function startFleet(options: FleetOptions) {
  const { command = scx, store, carrier, size, configDir = store.dataDir } = options;
  // Nothing else is inherited, so that no server can reach a developer's own database or account.
  const env = {
    PATH: process.env.PATH,
    SCX_DATA_DIR: store.dataDir,
    DATABASE_URL: store.databaseUrl,
    ...options.extraEnv,
  };

  async function run(...args: string[]): Promise<string> {
    const place = { cwd: root, env };
    const { stdout } = await promisify(execFile)(process.execPath, [...command, ...args], place);
    return stdout.trim();
  }
  await run("user", "add", "admin@example.com", "--role", "admin");
  const token = await run("token", "create", "admin@example.com");

  const servers: Server[] = [];
  for (let number = 1; number <= size; number += 1) {
    const name = String(number);
    const configPath = join(configDir, `server-${name}.json`);
    await writeFile(configPath, JSON.stringify(carrier.configFor(name)));
    servers.push(new Server(name, command, { ...env, SCX_CONFIG: configPath }));
  }

  /** Rejects if no whole answer comes. `route` is such as "GET cases". */
  async function ask<Body>(server: Server, route: string, body?: object, signal?: AbortSignal) {
    const [method, path] = route.split(" ");
    if (!server.url) throw new Error(`Server ${server.name} is down.`);
    const response = await fetch(`${server.url}/api/v1/${path}`, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        ...(body && { "content-type": "application/json" }),
      },
      body: JSON.stringify(body),
      signal,
    });
    return { status: response.status, body: await response.json() } as Answer<Body>;
  }

  const fleet = {
    servers,
    token,
    ask,
    run,
    named(name: string): Server {
      const server = servers.find((each) => each.name === name);
      if (!server) throw new Error(`No server is called ${name}.`);
      return server;
    },
    revive: () => Promise.all(servers.map((server) => server.revive())),
    kill: () => Promise.all(servers.map((server) => server.end("SIGKILL"))),
  };

  try {
    await fleet.revive();
  } catch (error) {
    await fleet.kill();
    throw error;
  }
  return fleet;
}
