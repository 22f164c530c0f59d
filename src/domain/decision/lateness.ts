import type { Exposure } from "../case/risk.ts";
import { sum } from "../lists.ts";
import { inBaseMinor } from "../money.ts";
import { daysLate, type StatedTime } from "../time.ts";
import type { Option } from "./option.ts";
import type { Situation } from "./situation.ts";

/** Some of a line's units, and how late they will be. Null days: late, by nobody knows how much. */
interface Arrival {
  units: number;
  days: number | null;
}

/** What doing nothing will cost, in the policy's currency. Null where that cannot be known. */
export function lossOfWaiting(situation: Situation): number | null {
  const losses = situation.case.risk.exposures.map((exposure) =>
    lossOn(exposure, [waiting(exposure, exposure.units, situation)], situation),
  );
  return sumIfKnown(losses);
}

/** How much of that loss the option avoids, on the lines that it protects. */
export function lossAvoidedBy(option: Option, situation: Situation): number | null {
  const savings: (number | null)[] = [];
  let unitsLeft = option.unitsProtected;

  for (const exposure of situation.case.risk.exposures) {
    if (unitsLeft === 0) break;
    const moved = Math.min(exposure.units, unitsLeft);
    unitsLeft -= moved;

    const before = lossOn(exposure, [waiting(exposure, exposure.units, situation)], situation);
    const after = lossOn(
      exposure,
      [
        { units: moved, days: option.eta && daysBehind(option.eta, exposure, situation) },
        waiting(exposure, exposure.units - moved, situation),
      ],
      situation,
    );
    savings.push(before === null || after === null ? null : before - after);
  }
  return sumIfKnown(savings);
}

function waiting(exposure: Exposure, units: number, situation: Situation): Arrival {
  const { eta } = situation.case.risk;
  // These units are at risk, so an ETA that says they are on time has been overtaken.
  const days = eta ? daysBehind(eta, exposure, situation) : 0;
  return { units, days: days > 0 ? days : null };
}

function daysBehind(eta: StatedTime, exposure: Exposure, { shipment }: Situation): number {
  return daysLate(eta, exposure.promisedBy, shipment.timeZone);
}

function lossOn({ latenessCost }: Exposure, arrivals: Arrival[], { policy }: Situation) {
  if (!latenessCost) return null;
  const late = arrivals.filter(({ units, days }) => units > 0 && days !== 0);
  const days = late.map((arrival) => arrival.days);

  // A line is late by the day until its last unit arrives, and a fixed penalty is all or nothing.
  const times = {
    per_unit: sum(late.map(({ units }) => units)),
    per_day: days.every((each) => each !== null) ? Math.max(0, ...days) : null,
    fixed: late.length > 0 ? 1 : 0,
  }[latenessCost.basis];
  if (times === null) return null;

  const { minor, currency } = latenessCost.amount;
  const total = minor * times;
  return Number.isSafeInteger(total) ? inBaseMinor({ minor: total, currency }, policy) : null;
}

function sumIfKnown(amounts: (number | null)[]): number | null {
  return amounts.every((amount) => amount !== null) ? sum(amounts) : null;
}
