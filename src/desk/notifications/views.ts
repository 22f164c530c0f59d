import { customerUpdates } from "../../domain/notify/customer-update.ts";
import { titleOf } from "../../domain/notify/message.ts";
import type { DeliveryStatus } from "../../domain/notify/schedule.ts";
import { healthByChannel } from "../../store/outbox/health.ts";
import { pageOfMessages, waitingByChannel } from "../../store/outbox/messages.ts";
import type { PageRequest } from "../../store/page.ts";
import type { Desk } from "../desk.ts";
import { viewFile } from "../open-file.ts";
import { channelsOf } from "./settings.ts";

const untried = { isFailing: false, lastDeliveredAt: null, lastError: null };

export async function viewChannels(desk: Desk) {
  const health = await healthByChannel(desk.db);
  const waiting = await waitingByChannel(desk.db);
  return {
    publicUrl: desk.publicUrl ?? null,
    channels: channelsOf(desk).map(({ profile }) => ({
      ...profile,
      ...(health.get(profile.name) ?? untried),
      waiting: waiting.get(profile.name) ?? 0,
    })),
  };
}

export async function listMessages(desk: Desk, request: PageRequest & { status?: DeliveryStatus }) {
  const page = await pageOfMessages(desk.db, request);
  const names = channelsOf(desk).map(({ profile }) => profile.name);
  const items = page.items.map(({ notice, ...message }) => {
    const isStranded = message.status === "waiting" && !names.includes(message.channel);
    return {
      ...message,
      ...(isStranded && { dueAt: null, remark: "No channel of this name is configured." }),
      event: notice.event,
      at: notice.at,
      caseId: notice.caseId,
      title: titleOf(notice),
    };
  });
  return { ...page, items };
}

export async function viewCustomerUpdates(desk: Desk, caseId: string) {
  const { file, now } = await viewFile(desk, { kind: "case", id: caseId });
  return customerUpdates({ ...file, now });
}
