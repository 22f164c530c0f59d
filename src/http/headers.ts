import helmet from "@fastify/helmet";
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
}
