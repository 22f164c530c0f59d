import { hashPassword, verifyPassword } from "better-auth/crypto";
import { found, invalid, Refused, refuseIf } from "../domain/refusal.ts";
import { type Actor, isPerson } from "../domain/roles.ts";
import {
  deleteSessionsOf,
  findPasswordHash,
  savePasswordHash,
} from "../store/access/credentials.ts";
import { findUser, type User } from "../store/access/users.ts";
import { type AccessStore, type Change, changeAccess, userOnRecord } from "./change.ts";
import { withdrawInvitations } from "./invitations.ts";
import { integrationHasNoPassword, passwordRefusal } from "./rules.ts";

const wrongPassword = invalid(
  "wrong_password",
  "That is not your current password. An admin can give you a link to set a new one.",
  "currentPassword",
);

export function hashNewPassword(password: string, field: string): Promise<string> {
  refuseIf(passwordRefusal(password, field));
  return hashPassword(password);
}

/** Ends every session of that person, the one that asks included. */
export async function changePassword(
  store: AccessStore,
  actor: Actor,
  { currentPassword, newPassword }: { currentPassword: string; newPassword: string },
): Promise<void> {
  if (!isPerson(actor)) throw new Refused(integrationHasNoPassword);
  const hash = await findPasswordHash(store.db, actor.id);
  const isCurrent = hash !== null && (await verifyPassword({ hash, password: currentPassword }));
  if (!isCurrent) throw new Refused(wrongPassword);
  const newHash = await hashNewPassword(newPassword, "newPassword");

  await changeAccess(store, actor, async (change) => {
    if ((await findPasswordHash(change.tx, actor.id)) !== hash) throw new Refused(wrongPassword);
    const user = found(await findUser(change.tx, actor.id), "user", actor.id);
    await replacePassword(change, user, newHash);
  });
}

export async function replacePassword(change: Change, user: User, hash: string): Promise<void> {
  await savePasswordHash(change.tx, user.id, hash);
  await deleteSessionsOf(change.tx, user.id);
  await change.record("user.password_set", userOnRecord(user), user.id);
  await withdrawInvitations(change, (link) => link.email === user.email);
}
