import { isLocalUrl } from "../../domain/local-url.ts";
import { isBulletin } from "../../domain/notify/bulletin.ts";
import { titleOf } from "../../domain/notify/message.ts";
import type { DeliveryStatus } from "../../domain/notify/schedule.ts";
import { healthByChannel, pageOfMessages, waitingByChannel } from "../../store/outbox/messages.ts";
import type { PageRequest } from "../../store/page.ts";
import type { Services } from "../services.ts";
import { channelsOf } from "./settings.ts";

const untried = { isFailing: false, lastDeliveredAt: null, lastError: null };

export async function viewChannels(services: Pick<Services, "db" | "notifications" | "publicUrl">) {
  const health = await healthByChannel(services.db);
  const waiting = await waitingByChannel(services.db);
  return {
    publicUrl: services.publicUrl ?? null,
    linksAreLocal: isLocalUrl(services.publicUrl ?? ""),
    channels: channelsOf(services).map(({ profile }) => ({
      ...profile,
      ...(health.get(profile.name) ?? untried),
      waiting: waiting.get(profile.name) ?? 0,
    })),
  };
}

export async function listMessages(
  services: Pick<Services, "db" | "notifications">,
  request: PageRequest & { status?: DeliveryStatus },
) {
  const page = await pageOfMessages(services.db, request);
  const names = channelsOf(services).map(({ profile }) => profile.name);
  const items = page.items.map(({ notice, ...message }) => {
    const isStranded = message.status === "waiting" && !names.includes(message.channel);
    return {
      ...message,
      ...(isStranded && { dueAt: null, remark: "No channel of this name is configured." }),
      event: notice.event,
      at: notice.at,
      caseId: isBulletin(notice) ? (notice.caseIds[0] ?? "") : notice.caseId,
      title: isBulletin(notice) ? notice.title : titleOf(notice),
    };
  });
  return { ...page, items };
}
