import { resolve } from "node:path";
import staticFiles from "@fastify/static";
import type { Api } from "./routes.ts";

/** Serves the built console. An address that names no file is one of its pages. */
export async function serveConsole(server: Api, webRoot: string): Promise<void> {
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
