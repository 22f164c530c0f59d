import { type Booking, isUnsettled } from "../booking/booking.ts";
import type { Facts } from "../case/case.ts";
import { assessRisk, unitsIn } from "../case/risk.ts";
import { deliveryOf, type Line, type Shipment } from "../case/shipment.ts";
import { compareText, groupBy } from "../lists.ts";
import { endOf, type StatedTime, statedTime } from "../time.ts";

/** Some of one customer's units, and what is known of their arrival. */
export interface Portion {
  units: number;
  promisedBy: StatedTime;
  /** The mode of the booking that has taken them off the shipment's own route, if one has. */
  recoveredBy: string | null;
  isDelivered: boolean;
  /** When they came, or are expected. Null where no date can be stood behind. */
  arrival: StatedTime | null;
}

/** Every line's units, by customer and earliest promise first. Only a settled booking counts. */
export function portionsByCustomer(facts: Facts): Map<string | null, Portion[]> {
  const { shipment, bookings, now } = facts;
  const legs = bookings.filter((each) => each.status === "booked" && !isUnsettled(each));
  const eta = stillAhead(assessRisk(shipment, [], now).eta, facts);
  const lines = shipment.lines.toSorted((a, b) => compareText(a.promisedBy.iso, b.promisedBy.iso));
  const everybodys = groupBy(lines, promiseOf);

  function portionsOf(theirs: Line[], promisedBy: StatedTime): Portion[] {
    let left = unitsIn(theirs.filter((line) => !deliveryOf(line, shipment)));
    // A booking protects a promise, not a customer. Only what cannot be another line's is theirs.
    const others = unitsIn(everybodys.get(promisedBy.iso) ?? []) - left;

    const recovered = legs.map((leg) => {
      const carried = leg.action.protects.filter((each) => each.promisedBy === promisedBy.iso);
      const units = Math.min(left, Math.max(0, unitsIn(carried) - others));
      left -= units;
      return { units, promisedBy, recoveredBy: leg.action.mode, ...arrivalBy(leg, facts) };
    });
    const own = { promisedBy, recoveredBy: null };
    return [
      ...deliveriesOf(theirs, shipment).map((delivery) => ({ ...own, ...delivery })),
      ...recovered,
      { ...own, units: left, isDelivered: false, arrival: eta },
    ].filter(({ units }) => units > 0);
  }

  const customers = [...groupBy(lines, (line) => line.customer ?? null)];
  return new Map(
    customers.map(([customer, theirs]) => [
      customer,
      [...groupBy(theirs, promiseOf).values()].flatMap((alike) =>
        alike[0] ? portionsOf(alike, alike[0].promisedBy) : [],
      ),
    ]),
  );
}

function promiseOf(line: Line): string {
  return line.promisedBy.iso;
}

function deliveriesOf(lines: Line[], shipment: Shipment) {
  const delivered = lines.flatMap((line) => {
    const arrival = deliveryOf(line, shipment);
    return arrival ? [{ units: line.units, arrival }] : [];
  });
  return [...groupBy(delivered, ({ arrival }) => arrival.iso).values()].map((together) => ({
    units: unitsIn(together),
    isDelivered: true,
    arrival: together[0]?.arrival ?? null,
  }));
}

function arrivalBy({ id, action, receipt }: Booking, facts: Facts) {
  const { tracked, exceptions } = facts.shipment;
  const leg = tracked?.legs.find(({ bookingId }) => bookingId === id);
  const isInTrouble = exceptions.some(({ bookingId }) => bookingId === id);
  if (isInTrouble) return { isDelivered: false, arrival: null };
  if (leg?.deliveredAt) return { isDelivered: true, arrival: leg.deliveredAt };

  const eta = leg?.eta ?? statedTime(receipt?.eta ?? action.eta ?? "");
  return { isDelivered: false, arrival: stillAhead(eta, facts) };
}

function stillAhead(eta: StatedTime | null, { shipment, now }: Facts): StatedTime | null {
  return eta && endOf(eta, shipment.timeZone) >= now ? eta : null;
}
