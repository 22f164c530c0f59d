import type { Channel } from "../domain/notify/channel.ts";
import { formatInstant, instantAt } from "../domain/time.ts";
import type { Invitation } from "../store/access/invitations.ts";

/** The link skips the outbox, which would store its secret. Returns the error, or null. */
export async function mailPasswordLink(
  channel: Channel,
  { id, email, role, expiresAt }: Invitation,
  url: string,
): Promise<string | null> {
  const message = {
    id,
    at: instantAt(Date.now()),
    title: "Set your password for Exception Commander",
    summary:
      "An admin has made this link for you. It works once. Pass it to nobody, not even to them: " +
      "whoever opens it can sign in as you.",
    facts: [
      { label: "Role", value: role },
      { label: "Works until", value: formatInstant(expiresAt) },
    ],
    link: { label: "Set your password", url },
    notice: null,
    isOutdated: false,
  };
  return (await channel.send(message, email))?.error ?? null;
}
