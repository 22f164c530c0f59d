import { type Booking, isUnsettled, recoveriesBy } from "../booking/booking.ts";
import type { Facts } from "../case/case.ts";
import { coverOfLines } from "../case/cover.ts";
import { assessRisk, unitsIn } from "../case/risk.ts";
import { type Line, unitsAwaited } from "../case/shipment.ts";
import { compareText, groupBy, sum } from "../lists.ts";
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
  // Units in trouble on a leg are still on it, so the trouble is left out of this count.
  const untroubled = { ...shipment, exceptions: [], legs: [] };
  const covers = coverOfLines(untroubled, recoveriesBy(legs), now);

  function portionsOf(alike: Line[], promisedBy: StatedTime): Portion[] {
    const carried = alike.flatMap(({ id }) => covers.get(id)?.legs ?? []);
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

function arrivalBy({ id, action, receipt }: Booking, facts: Facts) {
  const { legs, exceptions } = facts.shipment;
  const leg = legs.find(({ bookingId }) => bookingId === id);
  const isInTrouble = exceptions.some(({ bookingId }) => bookingId === id);
  if (isInTrouble) return { isDelivered: false, arrival: null };
  if (leg?.deliveredAt) return { isDelivered: true, arrival: leg.deliveredAt };

  const eta = leg?.eta ?? statedTime(receipt?.eta ?? action.eta ?? "");
  return { isDelivered: false, arrival: stillAhead(eta, facts) };
}

function stillAhead(eta: StatedTime | null, { shipment, now }: Facts): StatedTime | null {
  return eta && endOf(eta, shipment.timeZone) >= now ? eta : null;
}
