import { z } from "zod";
import type { Access } from "../../access/open.ts";
import { createToken, listTokens, revokeToken } from "../../access/tokens.ts";
import { noContent, type Routes } from "../routes.ts";
import { byId, name, omissible, pageOf, pageQuery } from "../schemas/common.ts";
import { apiToken, tags } from "./access-schemas.ts";

/** Everybody has tokens of their own. The use cases decide who may touch another's. */
const config = { permission: "read" } as const;

const issuedToken = apiToken
  .extend({ secret: z.string().describe("The bearer token, shown only now.") })
  .meta({ id: "IssuedToken" });

export const tokenRoutes =
  (access: Access): Routes =>
  (api) => {
    api.get(
      "/tokens",
      {
        config,
        schema: {
          summary: "List your API tokens or, as an admin, everybody's",
          tags,
          querystring: pageQuery,
          response: { 200: pageOf(apiToken) },
        },
      },
      ({ actor, query }) => listTokens(access, actor, query),
    );

    api.post(
      "/tokens",
      {
        config,
        schema: {
          summary: "Create an API token for yourself or, as an admin, for an integration",
          tags,
          body: z.object({ name, userId: omissible(name) }),
          response: { 201: issuedToken },
        },
      },
      async ({ actor, body }, reply) => {
        const wanted = { name: body.name, userId: body.userId ?? actor.id };
        return reply.code(201).send(await createToken(access, actor, wanted));
      },
    );

    api.delete(
      "/tokens/:id",
      {
        config,
        schema: { summary: "Revoke a token", tags, params: byId, response: { 204: noContent } },
      },
      async ({ actor, params }, reply) => {
        await revokeToken(access, actor, params.id);
        return reply.code(204).send(null);
      },
    );
  };
