import { groupBy, withoutBlanks } from "../lists.ts";
import { invalid, type Refusal } from "../refusal.ts";
import type { FreightCargo, Package } from "./cargo.ts";

/** What is usually true of an item. It counts for lines that do not say themselves. */
export interface ItemDefault extends Pick<FreightCargo, "dangerousGoods" | "pickupAt"> {
  item: string;
  /** Gross, with the unit's share of the packing. */
  unitWeightKg?: number;
  unitVolumeM3?: number;
  /** Left out, a package of `packageSize` holds one unit. */
  unitsPerPackage?: number;
  packageSize?: Omit<Package, "count">;
}

export type ItemDefaults = ItemDefault[];

/** An item's name is its key, and an index holds only so long a one. */
export const itemDefaultLimits = { nameLengthMax: 500, itemsAtOnceMax: 5000 };

export interface ItemDefaultsChange {
  set?: ItemDefault[];
  remove?: string[];
}

export function itemDefaultsRefusal({ set = [], remove = [] }: ItemDefaultsChange): Refusal | null {
  const byKey = groupBy([...set.map(({ item }) => item), ...remove], itemKey);
  const repeated = [...byKey.values()].find((names) => names.length > 1);
  if (!repeated) return null;
  return invalid("repeated_item", `${repeated[0]} is listed twice. Keep one entry for it.`, "set");
}

/** Items are matched without case and extra spaces. */
export function itemKey(item: string): string {
  return item.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** The figures are not rounded, so that a sum of them is rounded only once. */
export function cargoOfItem(usual: ItemDefault, units: number): FreightCargo {
  const { unitWeightKg, unitVolumeM3, unitsPerPackage, packageSize } = usual;
  const count = Math.ceil(units / (unitsPerPackage ?? 1));
  return withoutBlanks({
    weightKg: unitWeightKg && unitWeightKg * units,
    volumeM3: unitVolumeM3 && unitVolumeM3 * units,
    packages: packageSize && [{ count, ...packageSize }],
    packageCount: unitsPerPackage && count,
    dangerousGoods: usual.dangerousGoods,
    pickupAt: usual.pickupAt,
  });
}
