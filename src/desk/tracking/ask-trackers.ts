import { Refused } from "../../domain/refusal.ts";
import { systemActorId } from "../../domain/roles.ts";
import { minuteMs, plusMs } from "../../domain/time.ts";
import {
  afterReply,
  requestsFor,
  type Tracker,
  type TrackerReply,
  type TrackingRequest,
  toAskNow,
} from "../../domain/tracking/request.ts";
import { retryingDeadlocks } from "../../store/locks.ts";
import {
  dropRequest,
  linkRequests,
  lockNextRequest,
  planShipmentsOfAgain,
  requestsOn,
  saveRequest,
  shipmentsOf,
  takeShipmentsToPlan,
} from "../../store/tracking/requests.ts";
import type { CaseServices, Services } from "../services.ts";
import { receiveMessage } from "./receive-message.ts";

type TrackerServices = CaseServices & Pick<Services, "tracking" | "partners">;

const batchSize = 200;
/** This outlasts a call's timeout, and gives a tracker time to list what a dead server had sent it. */
const leaseMs = 5 * minuteMs;

/** Works out what the trackers should follow for new or changed shipments. Returns how many. */
export function planRequests(services: Pick<Services, "db" | "clock" | "tracking">) {
  const trackers = services.tracking?.trackers ?? [];
  return retryingDeadlocks(services.db, async (tx) => {
    const shipments = await takeShipmentsToPlan(tx, batchSize);
    const asked = await requestsOn(
      tx,
      shipments.map(({ reference }) => reference),
    );
    const now = await services.clock.now(tx);
    const wanted = shipments.map((shipment) => {
      const own = asked.get(shipment.reference) ?? [];
      const requests = trackers.flatMap((tracker) => requestsFor(shipment, tracker, own, now));
      return [shipment.reference, requests] as const;
    });
    await linkRequests(tx, new Map(wanted));
    return shipments.length;
  });
}

/** Makes the next call that is due to a tracker, if its rate limit allows one now. */
export async function askTracker(services: TrackerServices, tracker: Tracker): Promise<void> {
  const claim = await claimNext(services, tracker);
  if (!claim) return;
  const { request, dueAt } = claim;
  const reply = await withEventsTaken(services, request, await tracker.ask(request));
  if (reply.kind === "failed") {
    services.log.warn({ tracker: tracker.name }, `A tracker could not be asked. ${reply.reason}`);
  }

  await retryingDeadlocks(services.db, async (tx) => {
    const after = afterReply(request, reply, tracker, { dueAt, now: await services.clock.now(tx) });
    await saveRequest(tx, after);
    // A shipment may have another number, which is tried in place of one that is refused.
    if (after.request.status === "refused" && request.status !== "refused") {
      await planShipmentsOfAgain(tx, request.id);
    }
  });
}

function claimNext({ db, clock }: Pick<Services, "db" | "clock">, tracker: Tracker) {
  return retryingDeadlocks(db, async (tx) => {
    const now = await clock.now(tx);
    const next = await lockNextRequest(tx, tracker.name, now);
    if (!next) return null;

    const { id } = next.record;
    const request = toAskNow(next.record, await shipmentsOf(tx, id), tracker, now);
    if (!request) {
      await dropRequest(tx, id);
      return null;
    }
    // If this server dies, the job starts over, behind the others, and so finds what it had done.
    const resumesAt = plusMs(now, leaseMs);
    await saveRequest(tx, { request: { ...request, cursor: null }, dueAt: resumesAt, resumesAt });
    return { request, dueAt: next.due_at.toISOString() };
  });
}

async function withEventsTaken(
  services: TrackerServices,
  { tracker, identifier }: TrackingRequest,
  reply: TrackerReply,
): Promise<TrackerReply> {
  if (!reply.events) return reply;
  try {
    await receiveMessage(services, Buffer.from(reply.events), {
      channel: "poll",
      sender: tracker,
      fileName: null,
      about: identifier,
      actorId: systemActorId,
    });
    return reply;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { kind: "failed", reason: `Its answer could not be read. ${error.message}` };
  }
}
