import type { Database, Transaction } from "../database.ts";
import { runPrepared } from "../prepared.ts";
import { type Caller, callerColumns } from "./users.ts";

/** Stores the candidate unless there is a prefix already, and returns the stored one. */
export async function keepCookiePrefix(db: Database, candidate: string): Promise<string> {
  await db
    .insertInto("cookie_prefix")
    .values({ prefix: candidate })
    .onConflict((clash) => clash.doNothing())
    .execute();
  const kept = await db.selectFrom("cookie_prefix").select("prefix").executeTakeFirstOrThrow();
  return kept.prefix;
}

/** The query waits for any change of that password that is under way. */
export async function findPasswordHash(db: Database, userId: string): Promise<string | null> {
  const password = await db
    .selectFrom("passwords")
    .select("hash")
    .where("user_id", "=", userId)
    .forShare()
    .executeTakeFirst();
  return password?.hash ?? null;
}

export function allPasswordHashes(db: Database): Promise<{ userId: string; hash: string }[]> {
  return db.selectFrom("passwords").select(["user_id as userId", "hash"]).execute();
}

export async function savePasswordHash(tx: Transaction, userId: string, hash: string) {
  await tx
    .insertInto("passwords")
    .values({ user_id: userId, hash })
    .onConflict((clash) => clash.column("user_id").doUpdateSet({ hash }))
    .execute();
}

export async function deletePassword(tx: Transaction, userId: string): Promise<void> {
  await tx.deleteFrom("passwords").where("user_id", "=", userId).execute();
}

export async function insertSession(
  db: Database,
  { secretHash, userId, expiresAt }: { secretHash: string; userId: string; expiresAt: Date },
): Promise<void> {
  await db
    .insertInto("sessions")
    .values({ secret_hash: secretHash, user_id: userId, expires_at: expiresAt })
    .execute();
}

export async function findSessionHolder(db: Database, secretHash: string, now: Date) {
  const [holder] = await runPrepared<Caller>(
    db,
    `select ${callerColumns} from sessions join users on users.id = user_id
     where secret_hash = $1 and expires_at > $2 and not disabled`,
    secretHash,
    now,
  );
  return holder ?? null;
}

export async function deleteSession(db: Database, secretHash: string): Promise<void> {
  await db.deleteFrom("sessions").where("secret_hash", "=", secretHash).execute();
}

export async function deleteSessionsOf(tx: Transaction, userId: string): Promise<void> {
  await tx.deleteFrom("sessions").where("user_id", "=", userId).execute();
}

export async function deleteExpiredSessions(db: Database, now: Date): Promise<void> {
  await db.deleteFrom("sessions").where("expires_at", "<", now).execute();
}
