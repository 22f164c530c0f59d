import { writeFile } from "node:fs/promises";
import { pino } from "pino";
import { type ApiParts, apiRoutes } from "../src/http/api.ts";
import { buildServer } from "../src/http/server.ts";

// No request is made, and only handlers touch the services.
const parts = {} as ApiParts;
const server = await buildServer({
  access: parts.access,
  logger: pino({ enabled: false }),
  routes: apiRoutes(parts),
});
await server.ready();

const file = process.argv[2] ?? new URL("../docs/openapi.json", import.meta.url);
await writeFile(file, `${JSON.stringify(server.swagger(), null, 2)}\n`);
