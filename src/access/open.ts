import { keepCookieSecret } from "../store/access/credentials.ts";
import type { AccessStore } from "./change.ts";
import { type CookieAuth, cookieAuth } from "./cookie-auth.ts";
import type { MailLink } from "./invitations.ts";
import { newSecret } from "./secrets.ts";

export interface AccessOptions extends AccessStore {
  /** Where people reach the console through a proxy. With https, cookies are `Secure`. */
  publicUrl?: string;
  /** Present where mail is set up. */
  mailLink?: MailLink;
}

export interface Access extends AccessOptions {
  auth: CookieAuth;
}

export async function openAccess(options: AccessOptions): Promise<Access> {
  const { db, publicUrl } = options;
  // Kept in the database, so that every server on it accepts the cookies of the others.
  const secret = await keepCookieSecret(db, newSecret());
  return { ...options, auth: cookieAuth(db, secret, publicUrl) };
}
