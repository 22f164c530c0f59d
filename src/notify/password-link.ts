import type { Channel } from "../domain/notify/channel.ts";
import { formatInstant, instantAt } from "../domain/time.ts";
import type { Invitation } from "../store/access/invitations.ts";

/** The link skips the outbox, which would store its secret. Returns the error, or null. */
export async function mailPasswordLink(
  channel: Channel,
  { id, email, role, expiresAt }: Invitation,
  { url, hasProvider, timeZone }: { url: string; hasProvider: boolean; timeZone: string },
): Promise<string | null> {
  const label = hasProvider ? "Set up your sign-in" : "Set your password";
  const message = {
    id,
    at: instantAt(Date.now()),
    title: `${label} for Exception Commander`,
    summary:
      "An admin has made this link for you. It works once. Keep it to yourself, even if the admin " +
      "asks for it: whoever opens it can sign in as you.",
    facts: [
      { label: "Role", value: role },
      { label: "Works until", value: formatInstant(expiresAt, timeZone) },
    ],
    link: { label, url },
    notice: null,
    isOutdated: false,
  };
  return (await channel.send(message, email))?.error ?? null;
}
