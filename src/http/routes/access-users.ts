import { z } from "zod";
import type { Access } from "../../access/open.ts";
import { listIntegrationTokens } from "../../access/tokens.ts";
import { addUser, changeRole, confirmAccess, listUsers, setDisabled } from "../../access/users.ts";
import type { Routes } from "../routes.ts";
import { byId, name, omissible, pageOf, pageQuery } from "../schemas/common.ts";
import { apiToken, email, role, tags, user } from "./access-schemas.ts";

const config = { permission: "administer" } as const;

export const userRoutes =
  (access: Access): Routes =>
  (api) => {
    api.get(
      "/users",
      {
        config,
        schema: {
          summary: "List users",
          tags,
          querystring: pageQuery,
          response: { 200: pageOf(user) },
        },
      },
      ({ query }) => listUsers(access, query),
    );

    api.post(
      "/users",
      {
        config,
        schema: {
          summary: "Add a user with no password, such as an integration",
          tags,
          body: z.object({ email, role, name: omissible(name) }),
          response: { 201: user },
        },
      },
      async ({ actor, body }, reply) => reply.code(201).send(await addUser(access, actor, body)),
    );

    api.put(
      "/users/:id/role",
      {
        config,
        schema: {
          summary: "Change a user's role",
          tags,
          params: byId,
          body: z.object({ role }),
          response: { 200: user },
        },
      },
      ({ actor, params, body }) => changeRole(access, actor, params.id, body.role),
    );

    api.put(
      "/users/:id/disabled",
      {
        config,
        schema: {
          summary: "Disable a user, or enable them again",
          tags,
          params: byId,
          body: z.object({
            disabled: z.boolean(),
            handOver: omissible(z.array(name).max(1000)).describe(
              "The ids of integration tokens that this person made, and that you take over. The rest end.",
            ),
          }),
          response: {
            200: user.extend({
              tokensEnded: z.array(apiToken),
              tokensHandedOver: z.array(apiToken),
            }),
          },
        },
      },
      ({ actor, params, body }) =>
        setDisabled(access, actor, params.id, body.disabled, body.handOver),
    );

    api.get(
      "/users/:id/integration-tokens",
      {
        config,
        schema: {
          summary: "List the integration tokens that disabling this person would end",
          tags,
          params: byId,
          response: { 200: z.object({ items: z.array(apiToken) }) },
        },
      },
      async ({ params }) => ({ items: await listIntegrationTokens(access, params.id) }),
    );

    api.post(
      "/users/:id/confirmation",
      {
        config,
        schema: {
          summary:
            "Confirm that a person set their own password, so that they count as a second person",
          description: "Only for an admin who had no part in issuing that access.",
          tags,
          params: byId,
          response: { 200: user },
        },
      },
      ({ actor, params }) => confirmAccess(access, actor, params.id),
    );
  };
