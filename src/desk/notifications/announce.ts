import { noticesOf, type Passage } from "../../domain/notify/announce.ts";
import { recipientsOf } from "../../domain/notify/channel.ts";
import type { Notice } from "../../domain/notify/notice.ts";
import type { Transaction } from "../../store/database.ts";
import { addToOutbox } from "../../store/outbox/messages.ts";
import type { Moment } from "../open-file.ts";
import { channelsOf, newMessageId, peopleFor } from "./settings.ts";

/** In the transaction of the changes, so that there is never one without the other. */
export async function announceChanges(moment: Moment<Transaction>, passages: Passage[]) {
  if (channelsOf(moment.desk).length === 0) return;
  const notices = passages.flatMap((passage) => noticesOf(passage, moment.now));
  await announce(moment, notices);
}

export async function announce({ desk, db, now }: Moment, notices: Notice[]): Promise<void> {
  if (notices.length === 0) return;
  const channels = channelsOf(desk);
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
