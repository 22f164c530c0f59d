import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Addressee, Channel } from "../../domain/notify/channel.ts";
import type { Database } from "../../store/database.ts";
import { enabledAddressees } from "../../store/outbox/subjects.ts";
import type { Services } from "../services.ts";

export function channelsOf(services: Pick<Services, "notifications">): Channel[] {
  return services.notifications?.channels ?? [];
}

export function publicUrlOf({ publicUrl }: Pick<Services, "publicUrl">): string {
  assert(publicUrl, "Messages are sent only by a server that is listening");
  return publicUrl;
}

/** Users are read only if one of these channels writes to the people concerned. */
export async function peopleFor(db: Database, channels: Channel[]): Promise<Addressee[]> {
  return channels.some(({ profile }) => profile.toPeopleConcerned) ? enabledAddressees(db) : [];
}

export function newMessageId(): string {
  return `msg_${randomUUID().replaceAll("-", "")}`;
}
