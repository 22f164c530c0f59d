import { noticesOf, type ShipmentChange } from "../../domain/notify/announce.ts";
import { recipientsOf } from "../../domain/notify/channel.ts";
import type { Notice } from "../../domain/notify/notice.ts";
import type { Transaction } from "../../store/database.ts";
import { addToOutbox } from "../../store/outbox/messages.ts";
import type { TransactionContext } from "../context.ts";
import { channelsOf, newMessageId, peopleFor } from "./settings.ts";

/** Notices are stored in the transaction of their changes, so neither exists alone. */
export async function announceChanges(
  context: TransactionContext<Transaction>,
  shipmentChanges: ShipmentChange[],
) {
  if (channelsOf(context.services).length === 0) return;
  const notices = shipmentChanges.flatMap((shipmentChange) =>
    noticesOf(shipmentChange, context.now),
  );
  await announce(context, notices);
}

export async function announce(
  { services, db, now }: TransactionContext,
  notices: Notice[],
): Promise<void> {
  if (notices.length === 0) return;
  const channels = channelsOf(services);
  const people = await peopleFor(db, channels);

  const messages = notices.flatMap((notice) =>
    channels.flatMap(({ profile }) =>
      recipientsOf(notice, profile, people).map((recipient) => ({
        id: newMessageId(),
        channel: profile.name,
        recipient,
        notice,
      })),
    ),
  );
  await addToOutbox(db, messages, now);
}
