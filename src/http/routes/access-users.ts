import { z } from "zod";
import { readmit } from "../../access/after-restore.ts";
import type { Access } from "../../access/open.ts";
import { listIntegrationTokens } from "../../access/tokens.ts";
import {
  addUser,
  changeRole,
  confirmAccess,
  listUsers,
  mayConfirmAccess,
  setDisabled,
} from "../../access/users.ts";
import { countCasesOf, leaveCases } from "../../desk/queue/leaver.ts";
import type { Services } from "../../desk/services.ts";
import { may } from "../../domain/roles.ts";
import type { Routes } from "../routes.ts";
import { byId, name, omissible, pageOf, pageQuery } from "../schemas/common.ts";
import { apiToken, email, role, tags, user } from "./access-schemas.ts";

const config = { permission: "administer" } as const;

const handOver = omissible(z.array(name).max(1000)).describe(
  "The ids of integration tokens that this person made, and that you take over. The rest end.",
);

const ownerId = omissible(name).describe("Who takes over their unfinished cases.");

const userAndTokens = user.extend({
  tokensEnded: z.array(apiToken),
  tokensHandedOver: z.array(apiToken),
});

const listedUser = user
  .extend({ mayConfirm: z.boolean().describe("The caller may confirm their access.") })
  .meta({ id: "ListedUser" });

export const userRoutes =
  (access: Access, services: Services): Routes =>
  (api) => {
    api.get(
      "/users",
      {
        config,
        schema: {
          summary: "List users",
          tags,
          querystring: pageQuery,
          response: { 200: pageOf(listedUser) },
        },
      },
      async ({ actor, query }) => {
        const page = await listUsers(access, query);
        const items = page.items.map((it) => ({ ...it, mayConfirm: mayConfirmAccess(actor, it) }));
        return { ...page, items };
      },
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
          description: "`handOver` is read only when an admin gets another role.",
          tags,
          params: byId,
          body: z.object({ role, handOver, ownerId }),
          response: { 200: userAndTokens },
        },
      },
      ({ actor, params, body }) =>
        leaveCases(
          services,
          actor,
          { leaverId: params.id, heirId: body.ownerId, isLeaving: !may(body.role, "decide") },
          () => changeRole(access, actor, params.id, body.role, body.handOver),
        ),
    );

    api.put(
      "/users/:id/disabled",
      {
        config,
        schema: {
          summary: "Disable a user, or enable them again",
          tags,
          params: byId,
          body: z.object({ disabled: z.boolean(), handOver, ownerId }),
          response: { 200: userAndTokens },
        },
      },
      ({ actor, params, body }) =>
        leaveCases(
          services,
          actor,
          { leaverId: params.id, heirId: body.ownerId, isLeaving: body.disabled },
          () => setDisabled(access, actor, params.id, body.disabled, body.handOver),
        ),
    );

    api.get(
      "/users/:id/integration-tokens",
      {
        config,
        schema: {
          summary: "List the integration tokens that disabling or demoting this person would end",
          tags,
          params: byId,
          response: { 200: z.object({ items: z.array(apiToken) }) },
        },
      },
      async ({ params }) => ({ items: await listIntegrationTokens(access, params.id) }),
    );

    api.get(
      "/users/:id/cases",
      {
        config,
        schema: {
          summary: "Count the unfinished cases that this person owns",
          tags,
          params: byId,
          response: { 200: z.object({ total: z.int() }) },
        },
      },
      async ({ params }) => ({ total: await countCasesOf(services, params.id) }),
    );

    api.post(
      "/users/readmission",
      {
        config,
        schema: {
          summary: "Let accounts back in that a restore has held",
          tags,
          body: z.object({ userIds: z.array(name).max(10_000) }),
          response: { 200: z.object({ items: z.array(user) }) },
        },
      },
      async ({ actor, body }) => ({ items: await readmit(access, actor, body.userIds) }),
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
