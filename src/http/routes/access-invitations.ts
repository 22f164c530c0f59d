import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { deliverInvitation, listInvitations, revokeInvitation } from "../../access/invitations.ts";
import type { Access } from "../../access/open.ts";
import { isFromThisMachine } from "../guard.ts";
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
  .extend({
    isMailed: z.boolean().describe("The link went to its owner's address, and you do not get it."),
    link: z.string().describe("Shown only now, to pass on. If it was mailed, the sign-in page."),
    mailFault: z.string().nullable().describe("Why mail that is set up could not take the link."),
  })
  .meta({ id: "IssuedInvitation" });

/** With no public address, a mailed link would lead to the server's own, which others cannot reach. */
function mailing(access: Access, request: FastifyRequest): Access {
  if (!access.mailLink || access.publicUrl || isFromThisMachine(access, request)) return access;
  const fault = "Whoever runs the server must set SCX_PUBLIC_URL to the address that people use.";
  return { ...access, mailLink: async () => fault };
}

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
          description: "Give `role` for a newcomer. Leave it out to reset an existing user.",
          tags,
          body: z.object({ email, role: omissible(role) }),
          response: { 201: issuedInvitation },
        },
      },
      async (request, reply) => {
        const { actor, body, headers, protocol, host } = request;
        const { link, ...issued } = await deliverInvitation(mailing(access, request), actor, body);
        const origin = access.publicUrl ?? headers.origin ?? `${protocol}://${host}`;
        const shown = { isMailed: link === null, link: origin + (link ?? "/sign-in") };
        return reply.code(201).send({ ...issued, ...shown });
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
