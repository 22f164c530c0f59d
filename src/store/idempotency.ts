import { AsyncLocalStorage } from "node:async_hooks";
import { sql } from "kysely";
import { conflict, Refused } from "../domain/refusal.ts";
import type { Database } from "./database.ts";
import { changesRows, type Query, runOnce } from "./prepared.ts";

// A request's key is inserted by the transaction that makes its first change. So the key is there
// exactly when the change is, whatever crashes, and of two requests that race only one commits.

export const keyLifeDays = 7;

/** One attempt at a request that has an idempotency key. */
export interface Claim {
  keyHash: string;
  attempt: string;
  credentialHash: string;
  requestHash: string;
  /** Set once the key is committed or the request is answered: later work needs no claim. */
  isSettled: boolean;
}

const claims = new AsyncLocalStorage<Claim>();

export function underClaim<Result>(claim: Claim, work: () => Result): Result {
  return claims.run(claim, work);
}

const insertKey = `
  insert into idempotency_keys as kept (key_hash, attempt, credential_hash, request_hash, answer)
  values ($1, $2, $3, $4, $5)
  on conflict (key_hash) do update set answer = excluded.answer
    where kept.attempt = excluded.attempt and kept.answer is null
  returning true`;

function valuesOf(claim: Claim, answer: Buffer | null): unknown[] {
  return [claim.keyHash, claim.attempt, claim.credentialHash, claim.requestHash, answer];
}

/** Wraps a connection so that its first write stores the request's key. Use cases need not know. */
export function claimingKeys(query: Query): Query {
  const claim = claims.getStore();
  if (!claim || claim.isSettled) return query;
  let isInTransaction = false;
  let isInserted = false;

  const claiming: Query = async (text, values) => {
    if (!claim.isSettled && !isInserted && changesRows(text)) {
      if (!isInTransaction) return inTransaction(claiming, text, values);
      const { rows } = await query(insertKey, valuesOf(claim, null));
      if (rows.length === 0) {
        throw new Refused(conflict("idempotency_key_taken", "This request was sent twice."));
      }
      isInserted = true;
    }

    const result = await query(text, values);
    if (/^(begin|start transaction)\b/.test(text)) isInTransaction = true;
    if (text === "commit" && isInserted) claim.isSettled = true;
    if (text === "commit" || text === "rollback") [isInTransaction, isInserted] = [false, false];
    return result;
  };
  return claiming;
}

async function inTransaction(query: Query, text: string, values?: unknown[]) {
  await query("begin");
  try {
    const result = await query(text, values);
    await query("commit");
    return result;
  } catch (error) {
    await query("rollback");
    throw error;
  }
}

/** False if the key belongs to another attempt. */
export async function keepAnswer(db: Database, claim: Claim, answer: Buffer): Promise<boolean> {
  return (await runOnce(db, insertKey, ...valuesOf(claim, answer))).length > 0;
}

export async function findKey(db: Database, keyHash: string) {
  return db
    .selectFrom("idempotency_keys")
    .select([
      "attempt",
      "credential_hash as credentialHash",
      "request_hash as requestHash",
      "answer",
    ])
    .select(sql<boolean>`created_at > now() - interval '1 minute'`.as("isRecent"))
    .where("key_hash", "=", keyHash)
    .executeTakeFirst();
}

export async function pruneKeys(db: Database): Promise<void> {
  await db
    .deleteFrom("idempotency_keys")
    .where("created_at", "<", sql<Date>`now() - make_interval(days => ${keyLifeDays})`)
    .execute();
}
