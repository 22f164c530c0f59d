import { keptForMs } from "../../domain/notify/schedule.ts";
import { conflict, found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { plusMs } from "../../domain/time.ts";
import { endMessage, removeEndedMessages, statusOfMessage } from "../../store/outbox/messages.ts";
import type { Services } from "../services.ts";

export async function pruneOutbox(
  services: Pick<Services, "db" | "clock" | "notifications">,
): Promise<void> {
  const before = plusMs(await services.clock.now(services.db), -keptForMs);
  await removeEndedMessages(services.db, before);
}

/** Delivery never gives up by itself, so an admin ends a message that can never arrive. */
export async function withdrawMessage(
  services: Pick<Services, "db" | "clock">,
  actor: Actor,
  id: string,
): Promise<void> {
  refuseIf(permissionRefusal(actor, "administer"));
  const at = await services.clock.now(services.db);
  await endMessage(services.db, id, {
    status: "withdrawn",
    at,
    remark: `Withdrawn by ${actor.name}.`,
  });

  if (found(await statusOfMessage(services.db, id), "notification", id) === "delivered") {
    refuseIf(conflict("notification_delivered", "This notification has already been delivered."));
  }
}
