import helmet from "@fastify/helmet";
import type { FastifyRequest } from "fastify";
import type { Api } from "./routes.ts";

export async function setSecurityHeaders(server: Api): Promise<void> {
  await server.register(helmet, {
    contentSecurityPolicy: {
      // The defaults upgrade every request to https, which plain http on a LAN cannot answer.
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        // Mantine writes its theme into <style> elements. Scripts get no such allowance.
        styleSrc: ["'self'", "'unsafe-inline'"],
        imgSrc: ["'self'", "data:"],
        fontSrc: ["'self'", "data:"],
        objectSrc: ["'none'"],
        baseUri: ["'none'"],
        formAction: ["'self'"],
        frameAncestors: ["'none'"],
      },
    },
    xFrameOptions: { action: "deny" },
    referrerPolicy: { policy: "same-origin" },
    // Browsers heed this only over https. The other hosts of a domain are not ours to bind.
    strictTransportSecurity: { includeSubDomains: false },
  });
  server.addHook("onRequest", async (_request, reply) => {
    reply.header("cache-control", "no-store");
  });
  server.addHook("onSend", (request, reply, payload, done) => {
    const cookies = reply.getHeader("set-cookie");
    if (cookies && cameOverHttps(request)) {
      reply
        .removeHeader("set-cookie")
        .header("set-cookie", [cookies].flat().map(String).map(secured));
    }
    done(null, payload);
  });
}

/** Any proxy is believed, since a sender who lies about this spoils only their own cookie. */
function cameOverHttps({ headers }: FastifyRequest): boolean {
  return (
    /^https\b/i.test(String(headers["x-forwarded-proto"])) ||
    /^[^,]*\bproto="?https\b/i.test(headers.forwarded ?? "") ||
    headers.origin?.startsWith("https://") === true
  );
}

function secured(cookie: string): string {
  return /; Secure\b/i.test(cookie) ? cookie : `${cookie}; Secure`;
}
