import { found, Refused, refuseIf } from "../domain/refusal.ts";
import { type Actor, isPerson, type Role, systemActorId } from "../domain/roles.ts";
import { deleteSessionsOf } from "../store/access/credentials.ts";
import {
  enabledAdmins,
  findUser,
  findUserByEmail,
  insertUser,
  pageOfUsers,
  setAccessIssuers,
  type User,
  updateUser,
} from "../store/access/users.ts";
import type { Page, PageRequest } from "../store/page.ts";
import {
  type AccessStore,
  type Author,
  type Change,
  changeAsAdmin,
  userOnRecord,
} from "./change.ts";
import { withdrawInvitations } from "./invitations.ts";
import type { Access } from "./open.ts";
import {
  confirmationRefusal,
  emailRefusal,
  emailTaken,
  lastAdminRefusal,
  normalizeEmail,
  roleChangeRefusal,
} from "./rules.ts";
import { newId } from "./secrets.ts";
import { type LeaversTokens, settleIntegrationTokens } from "./tokens.ts";

const noTokens: LeaversTokens = { tokensEnded: [], tokensHandedOver: [] };

export interface NewUser {
  email: string;
  role: Role;
  /** The name defaults to the e-mail address. */
  name?: string;
}

/** The user has no password until they follow a link from `invite`. */
export function addUser(store: AccessStore, by: Author, wanted: NewUser): Promise<User> {
  return changeAsAdmin(store, by, (change) => createUser(change, wanted));
}

export async function createUser(change: Change, { role, ...wanted }: NewUser): Promise<User> {
  const email = normalizeEmail(wanted.email);
  refuseIf(emailRefusal(email));
  if (await findUserByEmail(change.tx, email)) throw new Refused(emailTaken(email));

  const name = wanted.name?.trim() || email;
  const user = {
    id: newId("usr"),
    email,
    name,
    role,
    disabled: false,
    hasPassword: false,
    hasCompanyAccount: false,
    isHeld: false,
    accessIssuers: [],
  };
  await insertUser(change.tx, user);
  await change.record("user.added", userOnRecord(user));
  // An earlier link was for another role, perhaps a lesser one, and must not open this account.
  await withdrawInvitations(change, (invitation) => invitation.email === email);
  return user;
}

type UserStore = AccessStore & Pick<Access, "companySignIn">;

async function refuseIfLastAdmin({ companySignIn }: UserStore, { tx }: Change, user: User) {
  refuseIf(lastAdminRefusal(user, await enabledAdmins(tx), companySignIn !== undefined));
}

/** `handOver` names the integration tokens that are to outlive their maker's time as an admin. */
export function changeRole(
  store: UserStore,
  by: Author,
  id: string,
  role: Role,
  handOver: string[] = [],
): Promise<User & LeaversTokens> {
  return changeAsAdmin(store, by, async (change) => {
    const before = found(await findUser(change.tx, id), "user", id);
    if (before.role === role) return { ...before, ...noTokens };
    refuseIf(roleChangeRefusal(before, role));
    await refuseIfLastAdmin(store, change, before);

    const tokens =
      before.role === "admin" ? await settleIntegrationTokens(change, id, handOver) : noTokens;
    return { ...(await applyRole(change, before, role)), ...tokens };
  });
}

export async function applyRole(change: Change, before: User, role: Role): Promise<User> {
  const user = { ...before, role };
  await updateUser(change.tx, user.id, { role });
  await change.record("user.role_changed", { ...userOnRecord(user), previousRole: before.role });
  await withdrawLinksOf(change, user);
  return user;
}

/** `handOver` names the integration tokens that are to outlive the person who made them. */
export function setDisabled(
  store: UserStore,
  by: Author,
  id: string,
  disabled: boolean,
  handOver: string[] = [],
): Promise<User & LeaversTokens> {
  return changeAsAdmin(store, by, async (change) => {
    const before = found(await findUser(change.tx, id), "user", id);
    const isLeaving = disabled && isPerson(before);
    const tokens = isLeaving ? await settleIntegrationTokens(change, id, handOver) : noTokens;
    if (before.disabled === disabled) return { ...before, ...tokens };
    await refuseIfLastAdmin(store, change, before);
    return { ...(await applyDisabled(change, before, disabled)), ...tokens };
  });
}

export async function applyDisabled(change: Change, before: User, disabled: boolean) {
  const user: User = { ...before, disabled };
  await updateUser(change.tx, user.id, { disabled });
  await change.record(disabled ? "user.disabled" : "user.enabled", userOnRecord(user));
  await deleteSessionsOf(change.tx, user.id);
  await withdrawLinksOf(change, user);
  return user;
}

/** Records an independent word that the owner, and not an admin, opened the account. */
export function confirmAccess(store: AccessStore, by: Author, id: string): Promise<User> {
  return changeAsAdmin(store, by, async (change) => {
    const before = found(await findUser(change.tx, id), "user", id);
    const { accessIssuers } = before;
    if (accessIssuers.length === 0) return before;
    if (change.author !== systemActorId) refuseIf(confirmationRefusal(change.author, before));

    await setAccessIssuers(change.tx, id, []);
    await change.record("user.access_confirmed", { ...userOnRecord(before), accessIssuers });
    return { ...before, accessIssuers: [] };
  });
}

/** Links to a user or from them were made under rights that no longer hold. */
function withdrawLinksOf(change: Change, user: User): Promise<void> {
  return withdrawInvitations(
    change,
    (link) => link.email === user.email || link.createdBy === user.id,
  );
}

export async function getUser({ db }: AccessStore, id: string): Promise<User> {
  return found(await findUser(db, id), "user", id);
}

export async function getUserByEmail({ db }: AccessStore, email: string): Promise<User> {
  return found(await findUserByEmail(db, normalizeEmail(email)), "user", email);
}

export function mayConfirmAccess(witness: Actor, user: User): boolean {
  return user.accessIssuers.length > 0 && confirmationRefusal(witness, user) === null;
}

export function listUsers({ db }: AccessStore, request: PageRequest): Promise<Page<User>> {
  return pageOfUsers(db, request);
}
