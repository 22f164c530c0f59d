import { z } from "zod";
import { invite, listInvitations, revokeInvitation } from "../../access/invitations.ts";
import type { Access } from "../../access/open.ts";
import { noContent, type Routes } from "../routes.ts";
import { byId, instant, omissible, pageOf, pageQuery } from "../schemas/common.ts";
import { email, role, tags } from "./access-schemas.ts";

const config = { permission: "administer" } as const;

const invitation = z
  .object({
    id: z.string(),
    email: z.string().nullable().describe("Null on a link for the first admin."),
    role,
    createdBy: z.string(),
    expiresAt: instant,
  })
  .meta({ id: "Invitation" });

const issuedInvitation = invitation
  .extend({ link: z.string().describe("Shown only now. Pass it on yourself.") })
  .meta({ id: "IssuedInvitation" });

export const invitationRoutes =
  (access: Access): Routes =>
  (api) => {
    api.get(
      "/invitations",
      {
        config,
        schema: {
          summary: "List the invitations that can still be accepted",
          tags,
          querystring: pageQuery,
          response: { 200: pageOf(invitation) },
        },
      },
      ({ query }) => listInvitations(access, query),
    );

    api.post(
      "/invitations",
      {
        config,
        schema: {
          summary: "Invite a newcomer, or let a user set a new password",
          description: "`role` is needed only for a newcomer.",
          tags,
          body: z.object({ email, role: omissible(role) }),
          response: { 201: issuedInvitation },
        },
      },
      async ({ actor, body, headers, protocol, host }, reply) => {
        const issued = await invite(access, actor, body);
        const origin = access.publicUrl ?? headers.origin ?? `${protocol}://${host}`;
        return reply.code(201).send({ ...issued, link: origin + issued.link });
      },
    );

    api.delete(
      "/invitations/:id",
      {
        config,
        schema: {
          summary: "Withdraw an invitation",
          tags,
          params: byId,
          response: { 204: noContent },
        },
      },
      async ({ actor, params }, reply) => {
        await revokeInvitation(access, actor, params.id);
        return reply.code(204).send(null);
      },
    );
  };
