import { withoutBlanks } from "../lists.ts";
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
