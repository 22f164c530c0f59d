import type { FastifyRequest } from "fastify";
import type { Access } from "../access/open.ts";
import { actorOfCookie } from "../access/sessions.ts";
import { actorOfToken } from "../access/tokens.ts";
import { refuseIf } from "../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../domain/roles.ts";
import { crossOriginRefusal } from "./cross-origin.ts";
import { Problem } from "./problems.ts";
import type { Api } from "./routes.ts";
import { requestThrottle } from "./throttle.ts";

/**
 * Makes every route state who may call it. Each request is held to that, and to the limit on its
 * caller's rate, before its body is read.
 */
export function guardRoutes(server: Api, access: Access, requestsPerMinuteMax?: number): void {
  server.decorate("declaredRoutes", []);
  server.addHook("onRoute", ({ method, url, config }) => {
    const permission = config?.permission;
    if (!permission) throw new Error(`${method} ${url} must state config.permission.`);
    for (const one of [method].flat()) server.declaredRoutes.push({ method: one, url, permission });
  });

  const countRequest = requestThrottle(server, requestsPerMinuteMax);
  server.decorateRequest("actor");
  server.addHook("onRequest", async (request) => {
    try {
      await admit(access, request);
    } finally {
      // Only now is it known whose request this is. One that is turned away counts too.
      if (request.routeOptions.config.rateLimit !== false) await countRequest(request);
    }
  });
}

async function admit(access: Access, request: FastifyRequest): Promise<void> {
  const { permission } = request.routeOptions.config;
  if (permission === undefined) return; // No route matched.

  const token = bearerToken(request);
  if (token === undefined) refuseIf(crossOriginRefusal(request, access.publicUrl));
  if (permission === "public") return;

  request.actor =
    token === undefined
      ? await cookieHolder(access, request.headers.cookie)
      : await tokenHolder(access, token);
  refuseIf(permissionRefusal(request.actor, permission));
}

/** Another scheme is not meant for us: a proxy in front may ask for Basic. */
export function bearerToken(request: FastifyRequest): string | undefined {
  return /^Bearer\b(.*)$/i.exec(request.headers.authorization ?? "")?.[1]?.trim();
}

async function tokenHolder(access: Access, token: string): Promise<Actor> {
  const actor = await actorOfToken(access, token);
  if (actor) return actor;
  throw new Problem(401, "bad_token", "The token is unknown or revoked, or its user is disabled.");
}

async function cookieHolder(access: Access, cookie: string | undefined): Promise<Actor> {
  const actor = cookie && (await actorOfCookie(access, cookie));
  if (actor) return actor;
  throw new Problem(401, "not_signed_in", "Sign in, or send Authorization: Bearer with a token.");
}
