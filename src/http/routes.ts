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
    /** This says who may call the route. The server does not start if a route leaves it out. */
    permission?: DeclaredRoute["permission"];
    /** Such a POST takes no idempotency key, since its answer cannot be stored. */
    answersWithStream?: boolean;
  }
  interface FastifyRequest {
    /** The actor is set on every route that is not public. */
    actor: Actor;
  }
  interface FastifyInstance {
    declaredRoutes: DeclaredRoute[];
  }
}
