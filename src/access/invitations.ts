import { conflict, found, invalid, Refused, refuseIf } from "../domain/refusal.ts";
import { type Role, systemActorId } from "../domain/roles.ts";
import { dayMs, instantAt } from "../domain/time.ts";
import {
  closeInvitation,
  type Invitation,
  insertInvitation,
  openInvitations,
  pageOfOpenInvitations,
} from "../store/access/invitations.ts";
import { enabledAdmins, findUserByEmail, type User } from "../store/access/users.ts";
import type { Page, PageRequest } from "../store/page.ts";
import { type AccessStore, type Author, type Change, changeAsAdmin } from "./change.ts";
import { disabledRefusal, emailRefusal, integrationHasNoPassword, plainEmail } from "./rules.ts";
import { hashOf, newId, newSecret } from "./secrets.ts";

const invitationLifeMs = 7 * dayMs;
/** Shorter, because this link is printed where logs may keep it, and a restart prints another. */
const firstAdminLinkLifeMs = dayMs;

export interface IssuedInvitation extends Invitation {
  /** `/join#<secret>`, known only now. Browsers never send a fragment, so no proxy logs it. */
  link: string;
}

/** A link that lets a newcomer join in `role`, or an existing user set their password. */
export function invite(
  store: AccessStore,
  by: Author,
  wanted: { email: string; role?: Role },
): Promise<IssuedInvitation> {
  return changeAsAdmin(store, by, async (change) => {
    const email = plainEmail(wanted.email);
    refuseIf(emailRefusal(email));
    const role = invitedRole(await findUserByEmail(change.tx, email), wanted.role);

    await withdrawInvitations(change, (earlier) => earlier.email === email);
    return issue(change, email, role, invitationLifeMs);
  });
}

function invitedRole(user: User | null, wanted: Role | undefined): Role {
  const role = wanted ?? user?.role;
  if (!role) throw new Refused(invalid("role_needed", "Choose a role for the new user.", "role"));
  if (user && user.role !== role) {
    const message = `${user.email} already has the role ${user.role}, and a link cannot change it.`;
    throw new Refused(conflict("role_differs", message, "role"));
  }
  if (role === "integration") throw new Refused(integrationHasNoPassword);
  if (user) refuseIf(disabledRefusal(user));
  return role;
}

/** `/join#<secret>` while no admin can sign in. All such links end as soon as one can. */
export function firstAdminLink(store: AccessStore): Promise<string | null> {
  return changeAsAdmin(store, systemActorId, async (change) => {
    if (await anAdminCanSignIn(change)) return null;
    return (await issue(change, null, "admin", firstAdminLinkLifeMs)).link;
  });
}

export async function anAdminCanSignIn({ tx }: Change): Promise<boolean> {
  return (await enabledAdmins(tx)).some((admin) => admin.hasPassword);
}

async function issue(change: Change, email: string | null, role: Role, lifeMs: number) {
  const secret = newSecret();
  const expiresAt = instantAt(Date.now() + lifeMs);
  const invitation = { id: newId("inv"), email, role, createdBy: change.authorId, expiresAt };
  await insertInvitation(change.tx, invitation, hashOf(secret));
  await change.record("invitation.created", { invitation });
  return { ...invitation, link: `/join#${secret}` };
}

export function revokeInvitation(store: AccessStore, by: Author, id: string): Promise<void> {
  return changeAsAdmin(store, by, async (change) => {
    const open = await openInvitations(change.tx, new Date());
    const invitation = open.find((candidate) => candidate.id === id);
    await withdraw(change, found(invitation, "invitation", id));
  });
}

export async function withdrawInvitations(
  change: Change,
  matches: (invitation: Invitation) => boolean,
): Promise<void> {
  const open = await openInvitations(change.tx, new Date());
  for (const invitation of open.filter(matches)) await withdraw(change, invitation);
}

async function withdraw(change: Change, invitation: Invitation): Promise<void> {
  await closeInvitation(change.tx, invitation.id, "revoked");
  await change.record("invitation.revoked", { invitation });
}

export function listInvitations(
  { db }: AccessStore,
  request: PageRequest,
): Promise<Page<Invitation>> {
  return pageOfOpenInvitations(db, new Date(), request);
}
