import { Refused } from "../../domain/refusal.ts";
import { minuteMs } from "../../domain/time.ts";
import { type Arrival, messageOf, type TrackingMessage } from "../../domain/tracking/message.ts";
import { receivedIn } from "../../domain/tracking/received-event.ts";
import { readTracking, type TrackingReading } from "../../feeds/tracking/read-tracking.ts";
import type { CaseTally, EventTally } from "../../store/import-tables.ts";
import {
  claimAbandonedMessages,
  findMessageWithBody,
  keepMessage,
  recordReading,
} from "../../store/tracking/messages.ts";
import { oneAtATime, twoAtATime } from "../concurrency.ts";
import { runUnlessBackingOff } from "../health/set-aside.ts";
import type { CaseServices, Services } from "../services.ts";
import { caseTallyOf } from "../shipments/effects.ts";
import { channelNamed } from "./settings.ts";
import { type Batch, inBatches, takeEvents } from "./take-events.ts";

export interface MessageTally extends EventTally, CaseTally {
  /** The references of the shipments that got an event, and whether each was changed by it. */
  shipments: Map<string, boolean>;
}

const emptyMessageTally = (): MessageTally => ({
  attached: 0,
  waiting: 0,
  repeats: 0,
  shipments: new Map(),
  ...caseTallyOf([]),
});

/**
 * Keeps the bytes, and then takes in their events. Both are safe to repeat. A message that cannot
 * be read is kept too, for the inbox, and then refused.
 */
export async function receiveMessage(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
  bytes: Buffer,
  arrival: Arrival,
) {
  const message = messageOf(bytes, arrival, await services.clock.now(services.db));
  await keepMessage(services.db, message, bytes);
  return { messageId: message.id, ...(await readAndTake(services, message, bytes)) };
}

/** Finishes messages whose server died, or met an error, between keeping and reading them. */
export async function resumeMessages(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
  silenceMs = minuteMs,
): Promise<void> {
  for (const id of await claimAbandonedMessages(services.db, silenceMs)) {
    const kept = await findMessageWithBody(services.db, id);
    if (!kept) continue;
    await runUnlessBackingOff(services, { job: "check on tracking messages", record: id }, () =>
      readAndTake(services, kept.record, kept.body),
    );
  }
}

async function readAndTake(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
  message: TrackingMessage,
  bytes: Buffer,
) {
  let reading: TrackingReading;
  try {
    reading = readMessage(services, bytes, message);
  } catch (error) {
    if (error instanceof Refused) {
      await recordReading(services.db, message.id, "unreadable", { reason: error.message });
    }
    throw error;
  }

  let intake = emptyMessageTally();
  for await (const progress of takeMessage(services, message, reading)) intake = progress;
  return { ...intake, events: reading.events.length, warnings: reading.warnings };
}

export function readMessage(
  services: Pick<Services, "tracking" | "partners">,
  bytes: Buffer,
  arrival: Pick<Arrival, "sender" | "encoding" | "about">,
) {
  const { sender, encoding, about } = arrival;
  return readTracking(bytes, {
    partners: services.partners,
    partner: sender ?? undefined,
    about,
    encoding: encoding ?? (sender ? channelNamed(services.tracking, sender)?.encoding : undefined),
  });
}

/** Yields the running totals after each batch. The message counts as read only after the last. */
export async function* takeMessage(
  services: CaseServices & Pick<Services, "tracking" | "storeKind">,
  message: TrackingMessage,
  reading: TrackingReading,
  importId?: string,
): AsyncGenerator<MessageTally> {
  const total = emptyMessageTally();
  const take = (batch: Batch) => takeEvents(services, message.actorId, { ...batch, importId });
  // On the embedded store's one connection, a second batch would only keep requests waiting.
  const inTurn = services.storeKind === "postgres" ? twoAtATime : oneAtATime;
  for await (const taken of inTurn(batchesOf(services, message, reading), take)) {
    for (const count of ["attached", "waiting", "repeats"] as const) total[count] += taken[count];
    Object.assign(total, caseTallyOf(taken.effects, total));
    for (const { record, outcome } of taken.effects) {
      const { reference } = record.shipment;
      total.shipments.set(
        reference,
        outcome !== "unchanged" || total.shipments.get(reference) === true,
      );
    }
    yield total;
  }

  const { format, events, warnings } = reading;
  const outcome = { format, events: events.length, warnings, reason: null };
  await recordReading(services.db, message.id, events.length > 0 ? "read" : "ignored", outcome);
}

export async function* batchesOf(
  services: Pick<Services, "tracking">,
  message: TrackingMessage,
  reading: TrackingReading,
): AsyncGenerator<Batch> {
  // Whoever uploads a test file means it to count.
  const { sender } = message;
  const acceptTests =
    sender === null || channelNamed(services.tracking, sender)?.acceptTests === true;
  for await (const events of inBatches(reading.events)) {
    yield { events: events.map((event) => receivedIn(message, event)), acceptTests };
  }
}
