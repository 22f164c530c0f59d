import { randomUUID } from "node:crypto";
import { pino } from "pino";
import { type AccessOptions, openAccess } from "../../src/access/open.ts";
import { createToken } from "../../src/access/tokens.ts";
import { addUser } from "../../src/access/users.ts";
import { type Role, systemActorId } from "../../src/domain/roles.ts";
import { type ApiParts, apiRoutes } from "../../src/http/api.ts";
import type { Routes } from "../../src/http/routes.ts";
import { buildServer } from "../../src/http/server.ts";
import { databaseClock } from "../../src/store/clock.ts";

export const password = "a long enough password";

type Headers = Record<string, string>;

/** Sends JSON with the given headers, and keeps its cookie as a browser would. */
export function caller(url: string, headers: Headers = {}) {
  const kept = { ...headers };

  async function send(method: string, path: string, body?: unknown, extra: Headers = {}) {
    const asIs = body === undefined || typeof body === "string" || body instanceof FormData;
    const response = await fetch(url + (path.startsWith("/") ? path : `/api/v1/${path}`), {
      method,
      headers: { ...(asIs ? {} : { "content-type": "application/json" }), ...kept, ...extra },
      body: asIs ? body : JSON.stringify(body),
    });
    const cookies = response.headers.getSetCookie();
    if (cookies.length > 0) kept.cookie = cookieHeader(cookies);

    const text = await response.text();
    const isJson = text !== "" && response.headers.get("content-type")?.includes("json");
    const { status } = response;
    return { status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** A path with no leading slash is under `/api/v1`. */
  const verb = (method: string) => (path: string, body?: unknown, extra?: Headers) =>
    send(method, path, body, extra);
  return {
    headers: kept,
    send,
    get: verb("GET"),
    post: verb("POST"),
    put: verb("PUT"),
    delete: verb("DELETE"),
  };
}

export function cookieHeader(setCookies: string[]) {
  return setCookies.map((cookie) => cookie.split(";")[0]).join("; ");
}

interface ShellOptions extends Omit<AccessOptions, "clock"> {
  clock?: AccessOptions["clock"];
  routes?: Routes[];
  webRoot?: string;
}

/** Every route on a real socket, with access as the only service behind them. */
export async function startShell({ routes = [], webRoot, ...options }: ShellOptions) {
  const access = await openAccess({ clock: databaseClock, ...options });
  const log: string[] = [];
  const server = await buildServer({
    access,
    logger: pino({ level: "trace" }, { write: (line) => log.push(line) }),
    routes: [...apiRoutes({ access } as ApiParts), ...routes],
    webRoot,
  });
  const url = await server.listen({ host: "127.0.0.1", port: 0 });

  /** A new user with no password, calling with a token. */
  async function withToken(role: Role) {
    const email = `${role}-${randomUUID()}@example.com`;
    const user = await addUser(access, systemActorId, { email, role });
    const { secret } = await createToken(access, systemActorId, { userId: user.id, name: "Test" });
    return { ...caller(url, { authorization: `Bearer ${secret}` }), user, secret };
  }

  return { url, access, server, log, withToken, browser: () => caller(url) };
}
