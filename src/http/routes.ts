import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import type { Actor, Permission } from "../domain/roles.ts";

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/**
 * A group of routes under `/api/v1`. It touches its services only inside handlers, so that the
 * API can be described with no store.
 */
export type Routes = (api: Api) => void;

export interface DeclaredRoute {
  method: string;
  url: string;
  permission: Permission | "public";
}

/** The schema of a 204 answer. */
export const noContent = z.null().describe("Done.");

declare module "fastify" {
  interface FastifyContextConfig {
    /** Who may call the route. The server does not start if a route leaves this out. */
    permission?: DeclaredRoute["permission"];
    /** For a POST that creates nothing and whose answer cannot be kept: it takes no key. */
    answersWithStream?: boolean;
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    actor: Actor;
  }
  interface FastifyInstance {
    declaredRoutes: DeclaredRoute[];
  }
}
