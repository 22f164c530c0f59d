import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Addressee, Channel } from "../../domain/notify/channel.ts";
import type { Database } from "../../store/database.ts";
import { enabledAddressees } from "../../store/outbox/subjects.ts";
import type { Services } from "../services.ts";

export function channelsOf(services: Services): Channel[] {
  return services.notifications?.channels ?? [];
}

export function publicUrlOf({ publicUrl }: Services): string {
  assert(publicUrl, "Messages are sent only by a server that is listening");
  return publicUrl;
}

/** Not worth the query unless one of these channels writes to people. */
export async function peopleFor(db: Database, channels: Channel[]): Promise<Addressee[]> {
  return channels.some(({ profile }) => profile.toPeopleConcerned) ? enabledAddressees(db) : [];
}

export function newMessageId(): string {
  return `msg_${randomUUID().replaceAll("-", "")}`;
}
