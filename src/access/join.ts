import { conflict, notFound, Refused, refuseIf } from "../domain/refusal.ts";
import { type AccessIssuer, type Role, systemActorId } from "../domain/roles.ts";
import { dayMs, type Instant, instantAt } from "../domain/time.ts";
import { deleteAttemptsOn } from "../store/access/attempts.ts";
import {
  closeInvitation,
  findInvitationBySecret,
  type Invitation,
} from "../store/access/invitations.ts";
import {
  countPeopleAddedBefore,
  findUserByEmail,
  setAccessIssuers,
  type User,
  updateUser,
} from "../store/access/users.ts";
import type { Database } from "../store/database.ts";
import { releaseHold } from "./after-restore.ts";
import { type AccessStore, type Change, changeAccess, userOnRecord } from "./change.ts";
import { anAdminCanSignIn, invitationLifeMs, withdrawInvitations } from "./invitations.ts";
import { hashNewPassword, replacePassword } from "./passwords.ts";
import { disabledRefusal, emailTaken, normalizeEmail, spentLinkRefusal } from "./rules.ts";
import { hashOf } from "./secrets.ts";
import { revokeTokensOf } from "./tokens.ts";
import { createUser } from "./users.ts";

export interface InvitationPreview {
  purpose: "first_admin" | "join" | "reset";
  email: string | null;
  name: string | null;
  role: Role;
  expiresAt: Instant;
}

export interface Acceptance {
  /** The token is what follows the `#` of the link. */
  token: string;
  password: string;
  name?: string;
  /** This is read only for the first admin. Every other link is made out to an address. */
  email?: string;
}

export async function previewInvitation(
  { db }: AccessStore,
  token: string,
): Promise<InvitationPreview> {
  const { email, role, expiresAt } = (await usableInvitation(db, token)).invitation;
  if (email === null) return { purpose: "first_admin", email, name: null, role, expiresAt };
  const user = await findUserByEmail(db, email);
  const purpose = user?.hasPassword ? "reset" : "join";
  return { purpose, email, name: user?.name ?? null, role, expiresAt };
}

export async function acceptInvitation(store: AccessStore, acceptance: Acceptance): Promise<User> {
  // Hashing is slow by design, so it is done only for a good link, and outside the lock.
  await usableInvitation(store.db, acceptance.token);
  const passwordHash = await hashNewPassword(acceptance.password, "password");

  return changeAccess(store, systemActorId, async (change) => {
    const { invitation, seenBy } = await usableInvitation(change.tx, acceptance.token);
    if (invitation.email === null && (await anAdminCanSignIn(change))) {
      throw new Refused(conflict("admin_exists", "There is an admin now. Ask them for a link."));
    }
    await closeInvitation(change.tx, invitation.id, "accepted");

    const user = await invitee(change, invitation, acceptance);
    const how = await howIssued(change, user, invitation);
    const accessIssuers = seenBy.filter((id) => id !== user.id).map((id) => ({ id, how }));
    await setAccessIssuers(change.tx, user.id, accessIssuers);
    const accepted = { invitation, userId: user.id, accessIssuers };
    await change.record("invitation.accepted", accepted, user.id);
    await replacePassword(change, user, passwordHash);
    await deleteAttemptsOn(change.tx, user.id);
    if (how === "reset") {
      // A reset takes an account back, so its last holder must keep no way into it, or another.
      await revokeTokensOf(change, user.id);
      await withdrawInvitations(change, (link) => link.createdBy === user.id);
    }
    if (user.role === "admin") await withdrawInvitations(change, (link) => link.email === null);
    return releaseHold(change, { ...user, hasPassword: true, accessIssuers });
  });
}

/** A team's first day ends 24 hours after its second person was added. */
async function howIssued(
  { tx }: Change,
  user: User,
  link: Invitation,
): Promise<AccessIssuer["how"]> {
  if (user.hasPassword || user.isHeld) return "reset";
  const madeAtMs = Date.parse(link.expiresAt) - invitationLifeMs;
  const peopleTheDayBefore = await countPeopleAddedBefore(tx, new Date(madeAtMs - dayMs));
  return peopleTheDayBefore < 2 ? "first_team" : "invitation";
}

async function usableInvitation(db: Database, token: string) {
  const match = await findInvitationBySecret(db, hashOf(token));
  if (!match) {
    const message = "This link is not one of ours. Check that all of it was copied.";
    throw new Refused(notFound("invitation_not_found", message));
  }
  refuseIf(spentLinkRefusal(match.invitation, match.closedAs, instantAt(Date.now())));
  return match;
}

async function invitee(change: Change, invitation: Invitation, acceptance: Acceptance) {
  const { name } = acceptance;
  const email = invitation.email ?? normalizeEmail(acceptance.email ?? "");
  const user = await findUserByEmail(change.tx, email);
  if (!user) return createUser(change, { email, name, role: invitation.role });

  if (user.role !== invitation.role) throw new Refused(emailTaken(email));
  refuseIf(disabledRefusal(user));
  if (!name || name === user.name) return user;

  const renamed = { ...user, name };
  await updateUser(change.tx, user.id, { name });
  await change.record("user.renamed", userOnRecord(renamed), user.id);
  return renamed;
}
