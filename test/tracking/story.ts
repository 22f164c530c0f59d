import { statedTime } from "../../src/domain/time.ts";
import { receivedIn } from "../../src/domain/tracking/received-event.ts";
import { revised, shipment } from "../domain/story.ts";

/** A day of January 2027. The promise in these stories is the 14th. */
export const on = (day: number, clock = "") =>
  statedTime(`2027-01-${String(day).padStart(2, "0")}${clock && `T${clock}`}`);

export const place = (name, locode = null, isDestination = null) => ({
  name,
  locode,
  isDestination,
});
export const rotterdam = place("Rotterdam", "NLRTM");
export const container = (value: string) => ({ type: "container", value });

const message = { id: "msg_1", sha256: "", sender: null, receivedAt: "2027-02-01T00:00:00.000Z" };

/** Something that a carrier said at noon on this day. */
export function said(day: number, fields = {}) {
  const at = on(day, "12:00Z");
  return receivedIn(message, {
    ...{ format: "dcsa", sender: "dcsa", senderEventId: null, role: "entry", isTest: false },
    ...{ references: [], code: "X", reasonCode: null, milestone: "notice", certainty: "actual" },
    ...{ at, assertedAt: at, place: null, eta: null, exception: null, releases: [] },
    ...{ voyage: null, text: null },
    ...fields,
  });
}

export const eta = (day: number, at = rotterdam) => ({ eta: { time: on(day), place: at } });
export const delivered = { milestone: "delivered" };

export function sailing(
  vessel: string,
  departs: number | null,
  loadingPort = place(null, "CNSHA"),
) {
  const departure = departs === null ? null : on(departs);
  return { voyage: { vessel, imo: null, number: null, loadingPort, departure } };
}

export const bound = (fields = {}) => shipment({ destination: "Rotterdam", ...fields });

export function tracked(known, events) {
  const attached = events.map((event) => ({ event, bookingId: null }));
  return revised(known, { events: attached, at: message.receivedAt });
}
