import type { Access } from "../access/open.ts";
import type { Desk } from "../desk/desk.ts";
import { invitationRoutes } from "./routes/access-invitations.ts";
import { sessionRoutes } from "./routes/access-sessions.ts";
import { tokenRoutes } from "./routes/access-tokens.ts";
import { userRoutes } from "./routes/access-users.ts";
import { agentRoutes } from "./routes/agent.ts";
import { importRoutes } from "./routes/imports.ts";
import { openapiRoutes } from "./routes/openapi.ts";
import type { Routes } from "./routes.ts";

export interface Services {
  access: Access;
  desk: Desk;
}

/** Every group of routes under `/api/v1`. */
export function apiRoutes(services: Services): Routes[] {
  return [
    sessionRoutes(services.access),
    userRoutes(services.access),
    invitationRoutes(services.access),
    tokenRoutes(services.access),
    importRoutes(services.desk),
    agentRoutes,
    openapiRoutes,
  ];
}
