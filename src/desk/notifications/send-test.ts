import { recipientsAmong } from "../../domain/notify/channel.ts";
import { testMessage } from "../../domain/notify/message.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { noteAttempt } from "../../store/outbox/messages.ts";
import type { Services } from "../services.ts";
import { channelsOf, newMessageId, peopleFor, publicUrlOf } from "./settings.ts";

/** Makes one attempt while the admin waits, with the admin in place of the people concerned. */
export async function sendTest(
  services: Pick<Services, "db" | "clock" | "notifications" | "publicUrl">,
  actor: Actor,
  name: string,
) {
  refuseIf(permissionRefusal(actor, "administer"));
  const { db, clock } = services;
  const named = channelsOf(services).find(({ profile }) => profile.name === name);
  const channel = found(named, "channel", name);
  const admin = (await peopleFor(db, [channel])).filter(({ id }) => id === actor.id);

  const reached: string[] = [];
  for (const recipient of recipientsAmong(admin, channel.profile)) {
    const message = testMessage(
      newMessageId(),
      publicUrlOf(services),
      actor.name,
      await clock.now(db),
    );
    const failure = await channel.send(message, recipient);
    await noteAttempt(db, name, await clock.now(db), failure);
    if (failure) {
      const error = recipient ? `To ${recipient}: ${failure.error}` : failure.error;
      return { delivered: false, reached, error };
    }
    if (recipient) reached.push(recipient);
  }
  return { delivered: true, reached, error: null };
}
