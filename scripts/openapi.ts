import { writeFile } from "node:fs/promises";
import { pino } from "pino";
import { apiRoutes, type Services } from "../src/http/api.ts";
import { buildServer } from "../src/http/server.ts";

// No request is made, and only handlers touch the services.
const services = {} as Services;
const server = await buildServer({
  access: services.access,
  logger: pino({ enabled: false }),
  routes: apiRoutes(services),
});
await server.ready();

const file = process.argv[2] ?? new URL("../docs/openapi.json", import.meta.url);
await writeFile(file, `${JSON.stringify(server.swagger(), null, 2)}\n`);
