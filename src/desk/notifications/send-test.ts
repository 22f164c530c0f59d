import { recipientsAmong } from "../../domain/notify/channel.ts";
import { testMessage } from "../../domain/notify/message.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { noteAttempt } from "../../store/outbox/health.ts";
import type { Services } from "../services.ts";
import { channelsOf, newMessageId, peopleFor, publicUrlOf } from "./settings.ts";

/** One attempt, while the admin waits. In a test, the admin stands for the people concerned. */
export async function sendTest(services: Services, actor: Actor, name: string) {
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
    const setback = await channel.send(message, recipient);
    await noteAttempt(db, name, await clock.now(db), setback);
    if (setback) {
      const error = recipient ? `To ${recipient}: ${setback.error}` : setback.error;
      return { delivered: false, reached, error };
    }
    if (recipient) reached.push(recipient);
  }
  return { delivered: true, reached, error: null };
}
