import { isAPIError } from "better-auth/api";
import { getSessionCookie } from "better-auth/cookies";
import type { Actor } from "../domain/roles.ts";
import { deleteExpiredSessions, findPasswordHash } from "../store/access/credentials.ts";
import { findActor, findUserByEmail, type User } from "../store/access/users.ts";
import type { Access } from "./open.ts";
import { plainEmail } from "./rules.ts";

/** Values for a `Set-Cookie` header. */
export type SetCookies = string[];

/** Null whether the address is unknown, the password wrong or the user disabled. */
export async function signIn(
  access: Access,
  credentials: { email: string; password: string },
): Promise<{ user: User; cookies: SetCookies } | null> {
  const { db } = access;
  const email = plainEmail(credentials.email);
  const user = await findUserByEmail(db, email);
  const hashBefore = user && (await findPasswordHash(db, user.id));
  const cookies = await cookiesForPassword(access, email, credentials.password);
  if (!user || !cookies) return null;

  // A reset made during the slow check has ended the old sessions, and must not miss this one.
  if ((await findPasswordHash(db, user.id)) !== hashBefore) return null;
  await deleteExpiredSessions(db, new Date());
  return { user, cookies };
}

async function cookiesForPassword({ auth }: Access, email: string, password: string) {
  try {
    const answer = await auth.api.signInEmail({ body: { email, password }, returnHeaders: true });
    return answer.headers.getSetCookie();
  } catch (error) {
    if (isAPIError(error) && error.statusCode < 500) return null;
    throw error;
  }
}

/** Asks for no password: the caller vouches for the person. */
export async function startSession({ auth }: Access, userId: string): Promise<SetCookies> {
  const answer = await auth.api.startSession({ body: { userId }, returnHeaders: true });
  return answer.headers.getSetCookie();
}

export async function signOut({ auth }: Access, cookie: string): Promise<SetCookies> {
  const answer = await auth.api.signOut({ headers: new Headers({ cookie }), returnHeaders: true });
  return answer.headers.getSetCookie();
}

/** Nothing is cached, so a change of role counts from the very next request. */
export async function actorOfCookie({ auth, db }: Access, cookie: string): Promise<Actor | null> {
  const session = await auth.api.getSession({ headers: new Headers({ cookie }) });
  return session && findActor(db, session.user.id);
}

/** Ours alone, since a proxy's cookies may change from one request to the next. */
export function sessionIn({ auth }: Access, cookie: string): string | null {
  const { cookiePrefix } = auth.options.advanced;
  return getSessionCookie(new Headers({ cookie }), { cookiePrefix });
}
