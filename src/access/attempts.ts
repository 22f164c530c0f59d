import { instantAt, minuteMs, msBetween, plusMs } from "../domain/time.ts";
import { addAttempt, deleteEndedAttempts, subtractAttempt } from "../store/access/attempts.ts";
import { findUser, findUserByEmail } from "../store/access/users.ts";
import type { AccessStore } from "./change.ts";
import type { Access } from "./open.ts";
import { hashOf } from "./secrets.ts";
import { isKnownBrowser } from "./sessions.ts";

export interface Attempt {
  /** The network address that it came from. */
  address: string;
  /** The request's `Cookie` header. */
  cookies: string;
  /** The e-mail address that was typed, or the id of a user who is signed in. */
  account: string;
}

export interface Counter {
  /** The key is hashed, because people do type a password where the address goes. */
  keyHash: string;
  /** A reset lifts the counts that name its user. */
  userId: string | null;
  max: number;
  windowMs: number;
}

const forOneAccount = { max: 10, windowMs: 10 * minuteMs };
const forAllAccounts = { max: 60, windowMs: minuteMs };

/**
 * A browser that has signed in before is counted apart from its address, which behind a proxy is
 * also every stranger's. So nobody's guesses can lock the account's owner out.
 */
export async function countersFor(access: Access, attempt: Attempt): Promise<Counter[]> {
  const { address, cookies, account } = attempt;
  const user = await (account.includes("@") ? findUserByEmail : findUser)(access.db, account);
  const userId = user?.id ?? null;
  if (userId && (await isKnownBrowser(access, cookies, userId))) {
    return [{ keyHash: hashOf(`known browser ${userId}`), userId, ...forOneAccount }];
  }
  return [
    { keyHash: hashOf(address), userId: null, ...forAllAccounts },
    { keyHash: hashOf(`${address} ${account}`), userId, ...forOneAccount },
  ];
}

/** Counts a password as wrong before it is checked. Answers how long to wait, or 0 to go ahead. */
export async function countAttempt({ db }: AccessStore, counters: Counter[]): Promise<number> {
  // This is real time, because a demo's clock is moved by its visitors.
  const now = instantAt(Date.now());
  await deleteEndedAttempts(db, now);
  for (const { max, windowMs, ...counter } of counters) {
    const { count, endsAt } = await addAttempt(db, counter, plusMs(now, windowMs));
    if (count > max) return Math.max(1, msBetween(now, endsAt));
  }
  return 0;
}

/** Takes the count back, once the password has turned out to be right. */
export async function refundAttempt({ db }: AccessStore, counters: Counter[]): Promise<void> {
  for (const { keyHash } of counters) await subtractAttempt(db, keyHash);
}
