import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import rateLimit from "@fastify/rate-limit";
import staticFiles from "@fastify/static";
import fastify, { type FastifyBaseLogger, LogController } from "fastify";
import { serializerCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { minuteMs } from "../domain/time.ts";
import { acceptBodies } from "./bodies.ts";
import { limitWhatIsInHand } from "./capacity.ts";
import { guardRoutes } from "./guard.ts";
import { setSecurityHeaders } from "./headers.ts";
import { honourIdempotencyKeys } from "./idempotency.ts";
import { pathOf, withoutSecrets } from "./logging.ts";
import { measureRequests } from "./metrics.ts";
import { describeRoutes } from "./openapi.ts";
import { Problem, sendProblem } from "./problems.ts";
import { confineToPublicDemo } from "./public-demo.ts";
import { type HealthOptions, healthRoutes } from "./routes/health.ts";
import type { Api, Routes } from "./routes.ts";
import { validatorCompiler } from "./validation.ts";

export interface ServerOptions extends HealthOptions {
  logger: FastifyBaseLogger;
  routes: Routes[];
  /** The folder of the built console. Without it, only the API is served. */
  webRoot?: string;
  requestsPerMinuteMax?: number;
  /** The addresses and ranges whose `X-Forwarded-For` is believed. */
  trustedProxies?: string[];
  /** In the public demo, every stranger is signed in as this user. */
  visitorId?: string;
}

/** Builds the server, ready to `listen`. */
export async function buildServer(options: ServerOptions) {
  const { access, logger, routes, webRoot, visitorId } = options;
  const server: Api = fastify({
    loggerInstance: withoutSecrets(logger),
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: () => randomUUID(),
    trustProxy: options.trustedProxies ?? false,
    // This limits how long a request may take to arrive. Fastify would wait for ever.
    requestTimeout: 10 * minuteMs,
    frameworkErrors: sendProblem,
    // Schemas limit the length of an id, and say so. The router would only answer "not found".
    routerOptions: { maxParamLength: 8192 },
    // Fastify's own refusal while it closes would not be a problem document.
    return503OnClosing: false,
  }).withTypeProvider<ZodTypeProvider>();

  server.setValidatorCompiler(validatorCompiler);
  server.setSerializerCompiler(serializerCompiler);
  server.setErrorHandler(sendProblem);
  server.setNotFoundHandler(({ method, url }) => {
    throw new Problem(404, "route_not_found", `There is no route ${method} ${pathOf(url)}.`);
  });
  server.addHook("onResponse", async (req, { statusCode, elapsedTime }) => {
    req.log.debug({ req, status: statusCode, elapsedMs: Math.round(elapsedTime) }, "request");
  });
  measureRequests(server);

  await setSecurityHeaders(server);
  await server.register(rateLimit, { global: false });
  guardRoutes(server, access, options.requestsPerMinuteMax);
  await acceptBodies(server);
  limitWhatIsInHand(server);
  honourIdempotencyKeys(server, access);
  if (visitorId) confineToPublicDemo(server, access, visitorId);
  await describeRoutes(server);

  await server.register(async (api: Api) => healthRoutes(api, options), { prefix: "/api" });
  for (const group of routes) {
    await server.register(async (api: Api) => group(api), { prefix: "/api/v1" });
  }
  if (webRoot !== undefined) await serveConsole(server, webRoot);
  return server;
}

/** Serves the built console. An address that names no file is one of its pages. */
async function serveConsole(server: Api, webRoot: string): Promise<void> {
  await server.register(staticFiles, { root: resolve(webRoot), serve: false, dotfiles: "ignore" });

  server.get<{ Params: { "*": string } }>(
    "/*",
    { config: { permission: "public" }, schema: { hide: true } },
    (request, reply) => {
      const path = request.params["*"];
      if (/^api(\/|$)/.test(path)) return reply.callNotFound();
      // The build puts a hash of each asset in its name, so an asset never changes.
      if (path.startsWith("assets/"))
        return reply.sendFile(path, { maxAge: "1y", immutable: true });
      return reply.sendFile(/^[\w.-]+\.\w+$/.test(path) ? path : "index.html");
    },
  );
}
