import { streams } from "../domain/journal.ts";
import { forbidden, Refused, refuseIf } from "../domain/refusal.ts";
import { type Actor, permissionRefusal, systemActorId } from "../domain/roles.ts";
import { findActor, type User } from "../store/access/users.ts";
import type { Clock } from "../store/clock.ts";
import type { Database, Transaction } from "../store/database.ts";
import { appendToJournal } from "../store/journal.ts";
import { takeLock } from "../store/locks.ts";
import { writeAccessFile } from "./access-file.ts";

export interface AccessStore {
  db: Database;
  /** This dates the journal only. Cookies and links expire in real time, whatever a demo's clock says. */
  clock: Clock;
  /** A server gives its data folder, where it keeps the access file. */
  dataDir?: string;
}

/** A user, or the product itself: whoever can open the store needs nobody's permission. */
export type Author = Actor | typeof systemActorId;

export interface Change {
  tx: Transaction;
  /** The author has the role that they hold now, read under the lock. */
  author: Author;
  authorId: string;
  record(type: string, data: object, actorId?: string): Promise<void>;
}

/** Changes to access are made one at a time, each in one transaction with its journal entries. */
export function changeAccess<Result>(
  store: AccessStore,
  by: Author,
  work: (change: Change) => Promise<Result>,
): Promise<Result> {
  return store.db.transaction().execute((tx) => changeAccessWithin(store, tx, by, work));
}

export async function changeAccessWithin<Result>(
  { clock, dataDir }: Omit<AccessStore, "db">,
  tx: Transaction,
  by: Author,
  work: (change: Change) => Promise<Result>,
): Promise<Result> {
  await takeLock(tx, "access");
  const author = by === systemActorId ? by : await findActor(tx, by.id);
  if (!author) throw new Refused(forbidden("user_disabled", "Your account is disabled."));

  const authorId = author === systemActorId ? author : author.id;
  const at = await clock.now(tx);
  let hasChanged = false;
  const record: Change["record"] = (type, data, actorId = authorId) => {
    hasChanged = true;
    return appendToJournal(tx, [{ stream: streams.access, at, actorId, type, data }]);
  };
  const result = await work({ tx, author, authorId, record });
  if (hasChanged && dataDir) await writeAccessFile(tx, dataDir, at);
  return result;
}

export function changeAsAdmin<Result>(
  store: AccessStore,
  by: Author,
  work: (change: Change) => Promise<Result>,
): Promise<Result> {
  return changeAccess(store, by, (change) => {
    if (change.author !== systemActorId) refuseIf(permissionRefusal(change.author, "administer"));
    return work(change);
  });
}

/** Every `user.*` entry carries the whole user, so that one entry proves the role they held. */
export function userOnRecord({ id, email, name, role, disabled }: User) {
  return { user: { id, email, name, role, disabled } };
}
