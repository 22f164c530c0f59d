// Decides which user a provider's identity is, and binds the two at their first sign-in.

import { type CompanySignIn, type Identity, registrationOf } from "../domain/identity.ts";
import { conflict, forbidden, found, Refused, refuseIf } from "../domain/refusal.ts";
import { isPerson } from "../domain/roles.ts";
import { linkIssuers, providerIssuers } from "../domain/second-person.ts";
import {
  companyAccountOf,
  findCompanyAccount,
  saveCompanyAccount,
} from "../store/access/company-accounts.ts";
import { type Invitation, openInvitations } from "../store/access/invitations.ts";
import { findUser, findUserByEmail, setAccessIssuers, type User } from "../store/access/users.ts";
import type { Database } from "../store/database.ts";
import { type Change, userOnRecord } from "./change.ts";
import { withdrawInvitations } from "./invitations.ts";
import { howIssued, redeem, rename, usableInvitation } from "./join.ts";
import { disabledRefusal, hasAccess } from "./rules.ts";
import { newSecret } from "./secrets.ts";

/** What shows that the person is this user: only the provider's word, or something of their own. */
export type Proof =
  | { by: "provider" }
  | { by: "link"; token: string }
  | { by: "session" | "password"; userId: string };

/** Whose account an identity opens. A newcomer has an invitation, and no user yet. */
export type Claim = { email: string } & (
  | { user: User; invitation?: undefined; isBound: boolean }
  | { user: User | null; invitation: Invitation; seenBy: string[] | null }
);

export async function claimOf(db: Database, identity: Identity, proof: Proof): Promise<Claim> {
  const ownerId = (await findCompanyAccount(db, identity))?.userId;
  const claim = await claimBy(db, identity, proof, ownerId);
  if (claim.user) refuseIf(disabledRefusal(claim.user));
  if (ownerId && ownerId !== claim.user?.id) {
    const message = `${identity.label} already signs in as another user here. Use your own account.`;
    throw new Refused(conflict("company_account_taken", message));
  }

  // Companies give a leaver's address to a newcomer, who must not inherit the account.
  const earlier = claim.user && !ownerId ? await companyAccountOf(db, claim.user.id) : undefined;
  if (earlier?.issuer === identity.issuer && proof.by !== "link") {
    const message =
      `${claim.email} signs in here with another company account than this one. ` +
      "If yours has been made anew, ask an admin for a password link.";
    throw new Refused(forbidden("other_company_account", message));
  }
  return claim;
}

async function claimBy(
  db: Database,
  identity: Identity,
  proof: Proof,
  ownerId: string | undefined,
): Promise<Claim> {
  if (proof.by === "link") {
    const { invitation, email, seenBy } = await addressedInvitation(db, proof.token);
    return { email, user: await findUserByEmail(db, email), invitation, seenBy };
  }
  const userId = proof.by === "provider" ? ownerId : proof.userId;
  if (!userId) return claimByAddress(db, identity);
  const user = found(await findUser(db, userId), "user", userId);
  return { email: user.email, user, isBound: userId === ownerId };
}

async function claimByAddress(db: Database, { addresses, label }: Identity): Promise<Claim> {
  const invitations = await openInvitations(db, new Date());
  for (const email of addresses) {
    const user = await findUserByEmail(db, email);
    if (user && isPerson(user)) return { email, user, isBound: false };
    const invitation = invitations.find((each) => each.email === email);
    if (!user && invitation) return { email, user, invitation, seenBy: null };
  }

  if (addresses.length > 0) {
    const message = `${label} has no account here, and no open invitation. Ask an admin to invite that address.`;
    throw new Refused(forbidden("not_invited", message));
  }
  const message =
    `Your company's sign-in has not verified the e-mail address of ${label}, so we cannot tell ` +
    "whose account it is. Ask an admin for a password link, open it, and sign in from there.";
  throw new Refused(forbidden("address_not_verified", message));
}

export async function addressedInvitation(db: Database, token: string) {
  const { invitation, seenBy } = await usableInvitation(db, token);
  if (invitation.email !== null) return { invitation, email: invitation.email, seenBy };
  throw new Refused(conflict("password_needed", "The first admin chooses a password."));
}

/**
 * Says whether the provider's word alone would put this user under the doubt that whoever chose
 * the provider is behind it, while their password could show that it is really they.
 */
export function wouldPasswordHelp(claim: Claim, { setUpBy }: CompanySignIn): boolean {
  if (claim.invitation || claim.isBound) return false;
  const { id, hasPassword } = claim.user;
  return hasPassword && setUpBy.some((each) => each !== id);
}

/** Gives the user that this identity signs in as, and binds the two if this is the first time. */
export async function admitIdentity(
  change: Change,
  { provider, setUpBy }: CompanySignIn,
  identity: Identity,
  proof: Proof,
): Promise<User> {
  const claim = await claimOf(change.tx, identity, proof);
  const { issuer, subject } = identity;
  const account = { issuer, subject, registration: registrationOf(provider) };
  const isNamed = claim.user && claim.user.name !== claim.email;
  const name = isNamed ? undefined : (identity.name ?? undefined);

  async function bind(user: User): Promise<User> {
    await saveCompanyAccount(change.tx, { ...account, userId: user.id, salt: newSecret() });
    const { accessIssuers } = user;
    const data = { ...userOnRecord(user), issuer, subject, provedBy: proof.by, accessIssuers };
    await change.record("user.company_account_connected", data, user.id);
    return { ...user, hasCompanyAccount: true };
  }

  if (claim.invitation) {
    // A link that others have seen proves less than the provider's word on its address does.
    const { invitation, email, seenBy } = claim;
    const restsOnLink = seenBy && (seenBy.length === 0 || !identity.addresses.includes(email));
    const issuers = restsOnLink ? linkIssuers(seenBy) : providerIssuers(setUpBy);
    return redeem(change, invitation, { name, issuers, grant: bind });
  }

  if (claim.isBound) {
    const before = found(await companyAccountOf(change.tx, claim.user.id), "user", claim.user.id);
    await saveCompanyAccount(change.tx, { ...before, ...account });
    return claim.user;
  }

  const user = await rename(change, claim.user, name);
  if (!hasAccess(user)) await withdrawInvitations(change, ({ email }) => email === user.email);
  if (proof.by !== "provider") return bind(user);

  // Whoever could hold the account before still could, so the new doubts come on top.
  const added = providerIssuers(setUpBy)(user.id, await howIssued(change, user, Date.now()));
  const accessIssuers = [...user.accessIssuers, ...added];
  await setAccessIssuers(change.tx, user.id, accessIssuers);
  return bind({ ...user, accessIssuers });
}
