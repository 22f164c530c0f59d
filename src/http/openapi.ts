import { isDeepStrictEqual } from "node:util";
import swagger from "@fastify/swagger";
import type { FastifySchema } from "fastify";
import { z } from "zod";
import { may, roles } from "../domain/roles.ts";
import { keyHeader, takesKey } from "./idempotency.ts";
import { problemDocument, problemType } from "./problems.ts";
import type { Api, DeclaredRoute } from "./routes.ts";

type Components = Record<string, object>;

/** Lets `server.swagger()` describe every route that is added after this. */
export async function describeRoutes(server: Api): Promise<void> {
  const schemas: Components = {};
  await server.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Exception Commander", version: "1" },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }],
    },
    transform: ({ url, schema, route }) => ({
      url,
      schema: withWireSchemas(
        {
          ...(takesKey(route.method, route.config) && { headers: keyHeader }),
          ...operation(schema, route.config?.permission),
        },
        schemas,
      ) as FastifySchema,
    }),
    transformObject(document) {
      const described = "openapiObject" in document ? document.openapiObject : {};
      return { ...described, components: { ...described.components, schemas } } as typeof described;
    },
  });
}

/** Adds what is true of every route: who may call it, and how it refuses. */
function operation(schema: FastifySchema = {}, permission: DeclaredRoute["permission"] = "public") {
  const refusal = {
    description: "A refusal or an error.",
    content: { [problemType]: { schema: problemDocument } },
  };
  const callers =
    permission === "public"
      ? { security: [] }
      : { "x-roles": roles.filter((role) => may(role, permission)) };
  return { ...schema, ...callers, response: { ...(schema.response ?? {}), default: refusal } };
}

function withWireSchemas(value: unknown, components: Components): unknown {
  if (value instanceof z.ZodType) return wireSchema(value, components);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, withWireSchemas(inner, components)]),
  );
}

/**
 * A codec's input is what travels, in answers too, since those are encoded on the way out.
 * Schemas with an id are moved into `components`.
 */
function wireSchema(schema: z.ZodType, components: Components): unknown {
  // The schema is wrapped, so that a named one at the top becomes a reference like any other.
  const json = z.toJSONSchema(z.object({ schema }), { io: "input", unrepresentable: "any" });
  const { properties, $defs = {} } = JSON.parse(
    JSON.stringify(json).replaceAll('"#/$defs/', '"#/components/schemas/'),
  );
  for (const [id, definition] of Object.entries<object>($defs)) {
    if (id in components && !isDeepStrictEqual(components[id], definition)) {
      throw new Error(`Two schemas are both named ${id}. Give each its own .meta({ id }).`);
    }
    components[id] = definition;
  }
  return properties.schema;
}
