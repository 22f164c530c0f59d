import { keptForMs } from "../../domain/notify/schedule.ts";
import { conflict, found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { plusMs } from "../../domain/time.ts";
import { endMessage, removeOldMessages, statusOfMessage } from "../../store/outbox/messages.ts";
import type { Desk } from "../desk.ts";
import { channelsOf } from "./settings.ts";

export async function pruneOutbox(desk: Desk): Promise<void> {
  const before = plusMs(await desk.clock.now(desk.db), -keptForMs);
  const names = channelsOf(desk).map(({ profile }) => profile.name);
  await removeOldMessages(desk.db, before, names);
}

/** Delivery never gives up by itself, so an admin ends a message that can never arrive. */
export async function withdrawMessage(desk: Desk, actor: Actor, id: string): Promise<void> {
  refuseIf(permissionRefusal(actor, "administer"));
  const at = await desk.clock.now(desk.db);
  await endMessage(desk.db, id, { status: "withdrawn", at, remark: `Withdrawn by ${actor.name}.` });

  if (found(await statusOfMessage(desk.db, id), "notification", id) === "delivered") {
    refuseIf(conflict("notification_delivered", "This notification has already been delivered."));
  }
}
