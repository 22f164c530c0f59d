import { DateTime } from "luxon";
import {
  arrivalOf,
  type Booking,
  isUnsettled,
  landingOf,
  recoveriesBy,
} from "../booking/booking.ts";
import type { CaseInputs } from "../case/case.ts";
import { legsOfLines } from "../case/cover.ts";
import { assessRisk, unitsIn } from "../case/risk.ts";
import {
  type ExceptionKind,
  type Line,
  type Shipment,
  undeliveredLines,
  unitsAwaited,
} from "../case/shipment.ts";
import { compareText, groupBy, sum } from "../lists.ts";
import { counted } from "../text.ts";
import { daysLate, endOf, type StatedTime, startOf, statedTime } from "../time.ts";
import { oneLine } from "./safe-text.ts";

export interface CustomerUpdate {
  /** The customer is null for the lines that name none. */
  customer: string | null;
  subject: string;
  text: string;
}

/**
 * One update for each customer, which tells of their units alone. It is made of dates, counts and
 * codes, so no cost, unconfirmed booking or carrier's text can get in. `cautions` are for the sender.
 */
export function customerUpdates(facts: CaseInputs): {
  updates: CustomerUpdate[];
  cautions: string[];
} {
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

function cautionsOn({ shipment, bookings }: CaseInputs, portions: Portion[]): string[] {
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

/** Some of one customer's units, and what is known of their arrival. */
export interface Portion {
  units: number;
  promisedBy: StatedTime;
  /** The mode of the booking that has taken them off the shipment's own route, if one has. */
  recoveredBy: string | null;
  isDelivered: boolean;
  /** When the units arrived or are expected, or null if no date is reliable. */
  arrival: StatedTime | null;
}

/** Every line's units, by customer and earliest promise first. Only a settled booking counts. */
function portionsByCustomer(facts: CaseInputs): Map<string | null, Portion[]> {
  const { shipment, bookings, now } = facts;
  const legs = bookings.filter((each) => each.status === "booked" && !isUnsettled(each));
  const eta = stillAhead(assessRisk(shipment, [], now).eta, facts);
  const lines = shipment.lines.toSorted((a, b) => compareText(a.promisedBy.iso, b.promisedBy.iso));
  const legsByLine = legsOfLines(shipment, recoveriesBy(legs));

  function portionsOf(alike: Line[], promisedBy: StatedTime): Portion[] {
    const carried = alike.flatMap(({ id }) => legsByLine.get(id) ?? []);
    const recovered = legs.map((leg) => {
      const units = unitsIn(carried.filter(({ recovery }) => recovery.bookingId === leg.id));
      return { units, promisedBy, recoveredBy: leg.action.mode, ...arrivalBy(leg, facts) };
    });
    const own = { promisedBy, recoveredBy: null };
    const left = sum(alike.map(unitsAwaited)) - unitsIn(recovered);
    return [
      ...deliveriesOf(alike).map((delivery) => ({ ...own, ...delivery })),
      ...recovered,
      { ...own, units: left, isDelivered: false, arrival: eta },
    ].filter(({ units }) => units > 0);
  }

  const customers = [...groupBy(lines, (line) => line.customer ?? null)];
  return new Map(
    customers.map(([customer, theirs]) => [
      customer,
      [...groupBy(theirs, (line) => line.promisedBy.iso).values()].flatMap((alike) =>
        alike[0] ? portionsOf(alike, alike[0].promisedBy) : [],
      ),
    ]),
  );
}

function deliveriesOf(lines: Line[]) {
  const delivered = lines.flatMap(({ units, deliveredAt, partDelivered }) =>
    deliveredAt ? { units, at: deliveredAt } : (partDelivered ?? []),
  );
  return [...groupBy(delivered, ({ at }) => at.iso).values()].map((together) => ({
    units: unitsIn(together),
    isDelivered: true,
    arrival: together[0]?.at ?? null,
  }));
}

function arrivalBy(booking: Booking, facts: CaseInputs) {
  const { legs, exceptions } = facts.shipment;
  // A delay that has its new date leaves nothing in doubt.
  const isInDoubt = exceptions.some(
    ({ bookingId, kind, unitsAffected }) =>
      bookingId === booking.id && !(kind === "delay" && booking.reportedEta && !unitsAffected),
  );
  if (isInDoubt) return { isDelivered: false, arrival: null };

  const arrival = arrivalOf(booking, legs);
  if (arrival) return { isDelivered: true, arrival };
  const expected = statedTime(landingOf(booking, legs) ?? "");
  return { isDelivered: false, arrival: stillAhead(expected, facts) };
}

function stillAhead(eta: StatedTime | null, { shipment, now }: CaseInputs): StatedTime | null {
  return eta && endOf(eta, shipment.timeZone) >= now ? eta : null;
}
