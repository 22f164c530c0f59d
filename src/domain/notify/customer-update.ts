import { DateTime } from "luxon";
import { isUnsettled } from "../booking/booking.ts";
import type { Facts } from "../case/case.ts";
import { unitsIn } from "../case/risk.ts";
import { type ExceptionKind, type Shipment, undeliveredLines } from "../case/shipment.ts";
import { counted } from "../text.ts";
import { daysLate, type StatedTime, startOf } from "../time.ts";
import { type Portion, portionsByCustomer } from "./confirmed.ts";
import { oneLine } from "./one-line.ts";

export interface CustomerUpdate {
  /** Null for the lines that name none. */
  customer: string | null;
  subject: string;
  text: string;
}

/**
 * One update for each customer, which tells of their units alone. It is made of dates, counts and
 * codes, so no cost, unconfirmed booking or carrier's text can get in. `cautions` are for the sender.
 */
export function customerUpdates(facts: Facts): { updates: CustomerUpdate[]; cautions: string[] } {
  const { shipment } = facts;
  const portions = portionsByCustomer(facts);
  const subject = `Update on shipment ${oneLine(shipment.reference)}`;
  return {
    updates: [...portions].map(([customer, theirs]) => ({
      customer,
      subject,
      text: ["Hello,", ...paragraphsOn(theirs, shipment)].join("\n\n"),
    })),
    cautions: cautionsOn(facts, [...portions.values()].flat()),
  };
}

const causes: Partial<Record<ExceptionKind, string>> = {
  rollover: "The carrier has moved it to a later sailing.",
  customs_hold: "It is being held by customs.",
  hold: "It is being held in transit.",
  damage: "Damage to it has been reported.",
  shortage: "A shortage has been reported.",
  loss: "It has been reported missing.",
  delivery_failed: "An attempt to deliver it did not succeed.",
  cancelled: "Its transport has been cancelled.",
};

function paragraphsOn(portions: Portion[], shipment: Shipment): string[] {
  const name = `shipment ${oneLine(shipment.reference)}`;
  if (shipment.cancelledAt) return [`We are writing to say that ${name} has been cancelled.`];

  const awaited = portions.filter(({ isDelivered }) => !isDelivered);
  const isAffected = awaited.some(({ recoveredBy }) => recoveredBy === null);
  const standing = isAffected ? shipment.exceptions.filter(({ bookingId }) => !bookingId) : [];
  const why = new Set(standing.flatMap(({ kind }) => causes[kind] ?? []));

  return [
    [`Here is where ${name} stands.`, ...why].join(" "),
    portions.map((portion) => `- ${sentenceOn(portion, shipment.timeZone)}`).join("\n"),
    ...(awaited.length > 0 ? ["We will write again when anything changes."] : []),
  ];
}

/** A quote's mode is free text, so it is named only if it is one of these. */
const namedModes = ["air", "ocean", "sea", "rail", "road", "truck", "courier", "parcel"];

function sentenceOn(portion: Portion, zone: string): string {
  const { units, promisedBy, recoveredBy, isDelivered, arrival } = portion;
  const goods = `${counted(units, "unit")} promised for ${dayOf(promisedBy, zone)}`;
  if (isDelivered && arrival) return `${goods}: delivered on ${dayOf(arrival, zone)}.`;

  const mode = namedModes.find((each) => each === recoveredBy?.toLowerCase()) ?? "another route";
  const route = recoveredBy === null ? "" : `now booked by ${mode}, `;
  if (!arrival) return `${goods}: ${route}arrival date to be confirmed.`;

  const late = daysLate(arrival, promisedBy, zone);
  const verdict = late > 0 ? `${counted(late, "day")} late` : "on time";
  return `${goods}: ${route}expected on ${dayOf(arrival, zone)}, ${verdict}.`;
}

function dayOf(time: StatedTime, zone: string): string {
  return DateTime.fromISO(startOf(time, zone), { zone, locale: "en" }).toFormat("d MMMM yyyy");
}

function cautionsOn({ shipment, bookings }: Facts, portions: Portion[]): string[] {
  if (undeliveredLines(shipment).length === 0) return [];
  const settled = bookings.filter((each) => each.status === "booked" && !isUnsettled(each));
  const booked = unitsIn(settled.map(({ action }) => action));
  const told = unitsIn(portions.filter(({ recoveredBy }) => recoveredBy !== null));
  const quotesEta = portions.some((each) => !each.recoveredBy && !each.isDelivered && each.arrival);

  const cautions = [
    ...bookings.filter(isUnsettled).map(({ id }) => `${id} is not settled, so it is left out.`),
    told < booked &&
      `Left out: the booking of ${counted(booked - told, "unit")}, which no awaited line is known to be on.`,
    quotesEta &&
      shipment.sourcesDisagree &&
      "Sources disagree on the ETA. This gives the one that counts.",
  ];
  return cautions.filter((caution) => typeof caution === "string");
}
