import { resendWindowMs } from "../../src/domain/booking/dispatch.ts";
import { type Entry, isLive } from "./ledger.ts";
import { type AnyOrder, bookingsIn, type Scene } from "./scene.ts";

// The desk's records come and go in these histories, so only the carrier's ledger is counted.
// Every purchase is for all the units, and so a second live one is always a duplicate.

export function auditLosses(scene: Scene): void {
  const { chronicle, carrier } = scene;
  const nowMs = chronicle.timeline.nowMs;
  if (isDeskMisled(scene)) return;

  const live = carrier.ledger.entries.filter(isLive);
  if (live.length > 1) {
    const ids = live.map(({ id }) => id).join(" and ");
    chronicle.breaks("duplicate", `The carrier holds ${ids} for one shipment.`);
  }
  for (const { id, status, wireReference, refusal, action } of bookingsIn(scene)) {
    const held = live.find(({ reference }) => reference === wireReference);
    if (status === "not_booked" && held) {
      chronicle.breaks(
        "contradiction",
        `${id} was proved absent, and ${held.id} is ${held.status}.`,
      );
    }
    if (refusal?.code === "quote_expired" && nowMs < Date.parse(action.quoteExpiresAt)) {
      chronicle.breaks("lost", `${id} was refused before its quote had expired.`);
    }
  }
}

/**
 * The network repeated a request, or the carrier listed one later than it declared. Or a carrier
 * that takes resends for minutes got a request from before a loss, long after its time-out.
 */
function isDeskMisled({ carrier, declares, lossesAtMs }: Scene): boolean {
  const outlivedLoss = ({ sentAtMs, receivedAtMs }: Entry) =>
    resendWindowMs(declares) > 0 &&
    lossesAtMs.some((atMs) => sentAtMs <= atMs && receivedAtMs > atMs + declares.timeoutMs);
  return carrier.ledger.entries.some(
    (entry) =>
      entry.source === "network" || entry.listedAtMs > entry.receivedAtMs || outlivedLoss(entry),
  );
}

export function auditDepartureTime({ id, action }: AnyOrder, { chronicle }: Scene): void {
  if (action.kind !== "book" || chronicle.timeline.nowMs < Date.parse(action.quoteExpiresAt))
    return;
  chronicle.breaks("unapproved", `${id} went out on a quote that had expired.`);
}

/** Live at the carrier, and on no record here. */
export function unrecordedIn(scene: Scene): Entry[] {
  const followed = bookingsIn(scene).filter(({ status }) => status !== "authorized");
  const isRecorded = ({ id, reference }: Entry) =>
    followed.some(
      ({ wireReference, carrierRecords }) =>
        wireReference === reference ||
        carrierRecords.some(({ bookingReference }) => bookingReference === id),
    );
  return scene.carrier.ledger.entries.filter((entry) => isLive(entry) && !isRecorded(entry));
}

export function auditNothingForgotten(scene: Scene): void {
  const { chronicle } = scene;
  const bookings = bookingsIn(scene);
  for (const { id, status } of bookings) {
    if (status === "authorized" || status === "sending") {
      chronicle.breaks("lost", `${id} is still ${status}.`);
    }
  }
  // While one is unsettled nothing is sent, and so nothing is asked.
  if (isDeskMisled(scene) || bookings.some(({ status }) => /unknown|mismatch/.test(status))) return;
  for (const { id } of unrecordedIn(scene)) {
    chronicle.breaks("contradiction", `The carrier holds ${id}, which was never shown to anyone.`);
  }
}
