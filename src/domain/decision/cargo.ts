import { isSame } from "../canonical.ts";
import type { FreightCargo } from "../freight/cargo.ts";
import type { Money } from "../money.ts";

export interface Party {
  name: string;
  company?: string;
  street: string;
  /** A floor, suite or dock. */
  unit?: string;
  city: string;
  region?: string;
  postalCode?: string;
  /** ISO 3166-1 alpha-2. */
  country: string;
  phone?: string;
  email?: string;
}

/** What is to be moved, and between whom. Each part is whole or absent. */
export interface Cargo {
  /** How many of the shipment's units these details describe. */
  units: number;
  from?: Party;
  to?: Party;
  /** The gross weight of all the units. */
  weight?: { value: number; unit: "kg" | "lb" };
  size?: { length: number; width: number; height: number; unit: "cm" | "in" };
  contents?: string;
  customs?: { hsCode: string; originCountry: string; value: Money; exportDeclaration?: string };
  ocean?: {
    /** UN/LOCODEs. */
    loadingPort: string;
    dischargePort: string;
    /** ISO 6346, such as 22G1. */
    containerType: string;
    containers: number;
    serviceContract?: string;
  };
}

export type CargoPart = Exclude<keyof Cargo, "units">;

const partNames: Record<CargoPart, string> = {
  from: "the sender",
  to: "the recipient",
  weight: "the weight",
  size: "the size",
  contents: "the contents",
  customs: "the customs details",
  ocean: "the ports and containers",
};
export const cargoParts = Object.keys(partNames) as CargoPart[];

/** "the sender, the weight, and the size". */
export function nameParts(parts: CargoPart[]): string {
  return new Intl.ListFormat("en").format(parts.map((part) => partNames[part]));
}

export function partsIn(cargo: Partial<Cargo>): CargoPart[] {
  return cargoParts.filter((part) => cargo[part] !== undefined);
}

export function narrowTo(parts: CargoPart[], cargo: Cargo): Cargo {
  const kept = partsIn(cargo).filter((part) => parts.includes(part));
  return { units: cargo.units, ...Object.fromEntries(kept.map((part) => [part, cargo[part]])) };
}

/** Whether the details that a quote was given for are unchanged. Added parts do not matter. */
export function stillDescribes(quoted: Cargo, current: Cargo | undefined): boolean {
  return current !== undefined && isSame(quoted, narrowTo(partsIn(quoted), current));
}

/** A carrier's API takes one parcel, so only a lone package gives its size. */
export function measuresOf({ weightKg, packages = [] }: FreightCargo): Partial<Cargo> {
  const [only] = packages.length === 1 ? packages.filter(({ count }) => count === 1) : [];
  return {
    ...(weightKg && { weight: { value: weightKg, unit: "kg" } }),
    ...(only && {
      size: { length: only.lengthCm, width: only.widthCm, height: only.heightCm, unit: "cm" },
    }),
  };
}

export function crossesBorder({ from, to }: Cargo): boolean {
  return from !== undefined && to !== undefined && from.country !== to.country;
}
