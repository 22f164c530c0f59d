import { instantAt, minuteMs, msBetween, plusMs } from "../domain/time.ts";
import { addAttempt, deleteEndedAttempts, subtractAttempt } from "../store/access/attempts.ts";
import type { AccessStore } from "./change.ts";
import { hashOf } from "./secrets.ts";

export interface Attempt {
  address: string;
  account: string;
}

/**
 * An address over all accounts, and one account from one address, so that a stranger elsewhere
 * cannot lock its owner out. Keys are hashed: people do type a password where the address goes.
 */
function limitsOn({ address, account }: Attempt) {
  return [
    { keyHash: hashOf(address), max: 60, windowMs: minuteMs },
    { keyHash: hashOf(`${address} ${account}`), max: 10, windowMs: 10 * minuteMs },
  ];
}

/** Counts a password as wrong before it is checked. Answers how long to wait, or 0 to go ahead. */
export async function countAttempt({ db }: AccessStore, attempt: Attempt): Promise<number> {
  // Real time, as for sessions: a demo's clock is moved by its visitors.
  const now = instantAt(Date.now());
  await deleteEndedAttempts(db, now);
  for (const { keyHash, max, windowMs } of limitsOn(attempt)) {
    const { count, endsAt } = await addAttempt(db, keyHash, plusMs(now, windowMs));
    if (count > max) return Math.max(1, msBetween(now, endsAt));
  }
  return 0;
}

/** The password was right after all. */
export async function refundAttempt({ db }: AccessStore, attempt: Attempt): Promise<void> {
  for (const { keyHash } of limitsOn(attempt)) await subtractAttempt(db, keyHash);
}
