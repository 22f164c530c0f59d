import type { FastifyRequest } from "fastify";
import { forbidden, type Refusal } from "../domain/refusal.ts";

const safeMethods = ["GET", "HEAD", "OPTIONS"];

/** Stops another site's page from acting with a visitor's cookie, or from signing them in. */
export function crossOriginRefusal(request: FastifyRequest, publicUrl?: string): Refusal | null {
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
