import type { ExceptionKind } from "../../domain/case/shipment.ts";
import { dayMs, plusMs } from "../../domain/time.ts";
import { today } from "../catalog.ts";
import type { Dice } from "./random.ts";

// These shipments are invented. No company or vessel here is real.

export interface Lane {
  origin: string;
  destination: string;
  mode: string;
  carrier: string;
}

export interface Consignment extends Lane {
  reference: string;
  container?: string;
  customer: string;
  item: string;
  units: number;
  penaltyPerUnit: number;
  /** This field and the next two count days from today. */
  promisedIn: number;
  etaIn: number;
  newEtaIn: number;
  /** This is trouble other than a delay, which a person reports. */
  exception?: ExceptionKind;
  sailing?: Sailing;
}

const lane = (origin: string, destination: string, mode: string, carrier: string): Lane => ({
  origin,
  destination,
  mode,
  carrier: `Synthetic ${carrier}`,
});

const toRotterdam = lane("Ningbo, CN", "Rotterdam, NL", "Ocean", "Ocean Line");
const toLosAngeles = lane("Busan, KR", "Los Angeles, US", "Ocean", "Pacific Line");
const lanes = [
  toRotterdam,
  toLosAngeles,
  lane("Chennai, IN", "Hamburg, DE", "Ocean", "Ocean Line"),
  lane("Monterrey, MX", "Dallas, US", "Road", "Trucking"),
  lane("Poznan, PL", "Lyon, FR", "Road", "Trucking"),
  lane("Xi'an, CN", "Duisburg, DE", "Rail", "Railways"),
  lane("Penang, MY", "Frankfurt, DE", "Air", "Air Cargo"),
];

export const sailings = [
  { vessel: "Synthetic Star", voyage: "042E", lane: toRotterdam, locode: "NLRTM", aboard: 40 },
  { vessel: "Synthetic Dawn", voyage: "117W", lane: toLosAngeles, locode: "USLAX", aboard: 12 },
];
export type Sailing = (typeof sailings)[number];

const customers = ["Robotics", "Motors", "Stores", "Medical", "Cycles", "Appliances"];
export const items = [
  "Drive units",
  "Sensor boards",
  "Brake sets",
  "Pumps",
  "Cable looms",
  "Displays",
];
const phonedIn: ExceptionKind[] = ["customs_hold", "customs_hold", "damage", "shortage", "hold"];
const onTimeCount = 100;

export function dayIn(days: number): string {
  return plusMs(today, days * dayMs).slice(0, 10);
}

/** Makes that many shipments that go wrong today, among others that do not. */
export function consignments(troubledCount: number, dice: Dice): Consignment[] {
  const berths = sailings.flatMap((sailing) => Array<Sailing>(sailing.aboard).fill(sailing));

  return Array.from({ length: troubledCount + onTimeCount }, (_, index): Consignment => {
    const planned = plannedAs(index, dice);
    const sailing = berths[index];
    if (index >= troubledCount) return planned;
    if (sailing) {
      const dates = { etaIn: 6, promisedIn: dice.between(7, 12), newEtaIn: 15 };
      return {
        ...planned,
        ...sailing.lane,
        ...dates,
        sailing,
        container: `SYNU${7_000_000 + index}`,
      };
    }
    if (dice.percent(20)) return { ...planned, exception: dice.pick(phonedIn) };
    return { ...planned, newEtaIn: planned.promisedIn + dice.between(1, 9) };
  });
}

function plannedAs(index: number, dice: Dice): Consignment {
  const promisedIn = dice.between(4, 18);
  const etaIn = promisedIn - dice.between(0, 3);
  return {
    reference: `SYN-${70_001 + index}`,
    ...dice.pick(lanes),
    customer: `Example ${dice.pick(customers)}`,
    item: dice.pick(items),
    units: dice.between(2, 40) * 10,
    penaltyPerUnit: dice.between(2, 45),
    promisedIn,
    etaIn,
    newEtaIn: etaIn,
  };
}
