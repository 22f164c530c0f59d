import { instantAt, minuteMs, msBetween, plusMs } from "../domain/time.ts";
import { addAttempt, deleteEndedAttempts, subtractAttempt } from "../store/access/attempts.ts";
import { findUser, findUserByEmail } from "../store/access/users.ts";
import type { AccessStore } from "./change.ts";
import { hashOf } from "./secrets.ts";

export interface Attempt {
  address: string;
  /** The e-mail address that was typed, or the id of a user who is signed in. */
  account: string;
}

/**
 * An address over all accounts, and one account from one address, so that a stranger elsewhere
 * cannot lock its owner out. Keys are hashed: people do type a password where the address goes.
 */
function limitsOn({ address, account }: Attempt, userId: string | null = null) {
  return [
    { keyHash: hashOf(address), userId: null, max: 60, windowMs: minuteMs },
    { keyHash: hashOf(`${address} ${account}`), userId, max: 10, windowMs: 10 * minuteMs },
  ];
}

/** Counts a password as wrong before it is checked. Answers how long to wait, or 0 to go ahead. */
export async function countAttempt({ db }: AccessStore, attempt: Attempt): Promise<number> {
  // Real time, as for sessions: a demo's clock is moved by its visitors.
  const now = instantAt(Date.now());
  await deleteEndedAttempts(db, now);
  // The count names its user, so that a reset can lift it for every address.
  const user = await (attempt.account.includes("@") ? findUserByEmail : findUser)(
    db,
    attempt.account,
  );
  for (const { max, windowMs, ...counter } of limitsOn(attempt, user?.id)) {
    const { count, endsAt } = await addAttempt(db, counter, plusMs(now, windowMs));
    if (count > max) return Math.max(1, msBetween(now, endsAt));
  }
  return 0;
}

/** The password was right after all. */
export async function refundAttempt({ db }: AccessStore, attempt: Attempt): Promise<void> {
  for (const { keyHash } of limitsOn(attempt)) await subtractAttempt(db, keyHash);
}
