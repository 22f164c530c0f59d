import { keepCookieSecret } from "../store/access/credentials.ts";
import type { AccessStore } from "./change.ts";
import { type CookieAuth, cookieAuth } from "./cookie-auth.ts";
import { newSecret } from "./secrets.ts";

export interface AccessOptions extends AccessStore {
  /** Where people reach the console through a proxy. With https, cookies are `Secure`. */
  publicUrl?: string;
}

export interface Access extends AccessOptions {
  auth: CookieAuth;
}

export async function openAccess({ db, clock, publicUrl }: AccessOptions): Promise<Access> {
  // Kept in the database, so that every server on it accepts the cookies of the others.
  const secret = await keepCookieSecret(db, newSecret());
  return { db, clock, publicUrl, auth: cookieAuth(db, secret, publicUrl) };
}
