import type { Database, Transaction } from "../database.ts";

/** Keeps the candidate unless there is a secret already, and returns the one that is kept. */
export async function keepCookieSecret(db: Database, candidate: string): Promise<string> {
  await db
    .insertInto("cookie_secret")
    .values({ secret: candidate })
    .onConflict((clash) => clash.doNothing())
    .execute();
  const kept = await db.selectFrom("cookie_secret").select("secret").executeTakeFirstOrThrow();
  return kept.secret;
}

/** Waits for a change of that password that is under way. */
export async function findPasswordHash(db: Database, userId: string): Promise<string | null> {
  const account = await db
    .selectFrom("auth_accounts")
    .select("password")
    .where("userId", "=", userId)
    .forShare()
    .executeTakeFirst();
  return account?.password ?? null;
}

/** Written here rather than by better-auth, so that it commits with its journal entry. */
export async function savePasswordHash(
  tx: Transaction,
  userId: string,
  password: string,
): Promise<void> {
  await tx
    .insertInto("auth_accounts")
    .values({ id: userId, userId, accountId: userId, providerId: "credential", password })
    .onConflict((clash) => clash.column("userId").doUpdateSet({ password, updatedAt: new Date() }))
    .execute();
}

export async function deleteSessionsOf(tx: Transaction, userId: string): Promise<void> {
  await tx.deleteFrom("auth_sessions").where("userId", "=", userId).execute();
}

export async function deleteExpiredSessions(db: Database, now: Date): Promise<void> {
  await db.deleteFrom("auth_sessions").where("expiresAt", "<", now).execute();
}
