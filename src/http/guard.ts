import { BlockList, isIPv6 } from "node:net";
import type { FastifyRequest } from "fastify";
import type { Access } from "../access/open.ts";
import { callerOfCookie } from "../access/sessions.ts";
import { callerOfToken } from "../access/tokens.ts";
import { forbidden, type Refusal, refuseIf } from "../domain/refusal.ts";
import { actorOnRecord, permissionRefusal } from "../domain/roles.ts";
import { minuteMs } from "../domain/time.ts";
import type { Caller } from "../store/access/users.ts";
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
      // The request is counted last, when its caller is known. One that is refused counts too.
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

  const caller =
    token === undefined
      ? await cookieHolder(access, request.headers.cookie)
      : await tokenHolder(access, token);
  request.actor = actorOnRecord(caller);
  refuseIfHeld(access, request, caller);
  refuseIf(permissionRefusal(caller, permission));
}

/** An account from a backup may have lost its access since, so it waits for an admin's word. */
export function refuseIfHeld(access: Access, request: FastifyRequest, { isHeld }: Caller): void {
  if (!isHeld || isFromThisMachine(access, request)) return;
  const detail =
    "This workspace was restored or copied, and your account waits until an admin lets it " +
    "back in, under Users. Whoever runs the server lets the first admin in: `scx user readmit EMAIL`.";
  // Programs send again after a 503, so an integration loses nothing meanwhile.
  throw new Problem(503, "account_held", detail, minuteMs);
}

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

const proxyHeader = /^(x-forwarded-.*|x-real-ip|forwarded|via)$/;

/** A proxy calls from this machine too, so any sign of one makes the answer no. */
export function isFromThisMachine({ publicUrl }: Access, { socket, headers }: FastifyRequest) {
  const address = socket.remoteAddress;
  if (!address || publicUrl !== undefined) return false;
  if (Object.keys(headers).some((name) => proxyHeader.test(name))) return false;
  return loopback.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

/** Any other scheme is ignored, because a proxy in front may ask for Basic. */
export function bearerToken(request: FastifyRequest): string | undefined {
  return /^Bearer\b(.*)$/i.exec(request.headers.authorization ?? "")?.[1]?.trim();
}

async function tokenHolder(access: Access, token: string): Promise<Caller> {
  const caller = await callerOfToken(access, token);
  if (caller) return caller;
  throw new Problem(401, "bad_token", "The token is unknown or revoked, or its user is disabled.");
}

async function cookieHolder(access: Access, cookie: string | undefined): Promise<Caller> {
  const caller = cookie && (await callerOfCookie(access, cookie));
  if (caller) return caller;
  throw new Problem(401, "not_signed_in", "Sign in, or send Authorization: Bearer with a token.");
}

const safeMethods = ["GET", "HEAD", "OPTIONS"];

/** Stops another site's page from acting with a visitor's cookie, or from signing them in. */
function crossOriginRefusal(request: FastifyRequest, publicUrl?: string): Refusal | null {
  if (safeMethods.includes(request.method) || isFromOurPage(request, publicUrl)) return null;
  return forbidden(
    "cross_origin_request",
    "This request came from another site's page. If the console is behind a proxy, " +
      "set SCX_PUBLIC_URL to the address that people use.",
  );
}

function isFromOurPage({ headers }: FastifyRequest, publicUrl?: string): boolean {
  // The browser's own verdict survives any proxy, but is sent only over https and on loopback.
  const site = headers["sec-fetch-site"];
  if (site !== undefined) return site === "same-origin" || site === "none";

  // A browser always names the origin of a request that can change something.
  const { origin, host } = headers;
  if (origin === undefined) return true;
  if (publicUrl !== undefined && origin === new URL(publicUrl).origin) return true;
  return URL.canParse(origin) && new URL(origin).host === host;
}
