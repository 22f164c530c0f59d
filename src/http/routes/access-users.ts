import { z } from "zod";
import type { Access } from "../../access/open.ts";
import { addUser, changeRole, listUsers, setDisabled } from "../../access/users.ts";
import type { Routes } from "../routes.ts";
import { byId, name, omissible, pageOf, pageQuery } from "../schemas/common.ts";
import { email, role, tags, user } from "./access-schemas.ts";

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
          body: z.object({ disabled: z.boolean() }),
          response: { 200: user },
        },
      },
      ({ actor, params, body }) => setDisabled(access, actor, params.id, body.disabled),
    );
  };
