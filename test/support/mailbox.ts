import { notificationsConfig } from "../../src/cli/notifications-config.ts";

/** The desk's mailbox for the settings of an e-mail channel. */
export function mailboxOf(channel: object) {
  return notificationsConfig.parse({ channels: { channel } }).channels[0].mailbox;
}
