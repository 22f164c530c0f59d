import type { FreightCargo, FreightMode } from "./cargo.ts";
import { asNumber, divideUp, exact, larger, one, shown } from "./quantity.ts";

/** The cm³ that count as a kilogram. At 1,000, a cubic metre is a tonne: weight or measure. */
export const volumeDivisors: Record<FreightMode, number> = {
  air: 6000,
  express: 5000,
  sea: 1000,
  road: 1000,
};

/** In billionths of a cm³. Where both a volume and packages are given, the larger counts. */
export function volumeOf({ volumeM3 = 0, packages = [] }: FreightCargo): bigint {
  const measured = packages
    .map(
      (box) => BigInt(box.count) * exact(box.lengthCm) * exact(box.widthCm) * exact(box.heightCm),
    )
    .reduce((sum, volume) => sum + volume, 0n);
  return larger(exact(volumeM3) * 1_000_000n, divideUp(measured, one * one));
}

/** Null where the gross weight is not known. */
export function chargeableWeightKg(
  cargo: FreightCargo,
  mode: FreightMode,
  divisor = volumeDivisors[mode],
): number | null {
  if (!cargo.weightKg) return null;
  const weight = larger(exact(cargo.weightKg), divideUp(volumeOf(cargo), BigInt(divisor)));
  const step = mode === "air" || mode === "express" ? one / 2n : one / 1000n;
  return asNumber(divideUp(weight, step) * step);
}

export function weighing(cargo: FreightCargo, divisor: number, weightKg: number): string {
  const byVolume = asNumber(volumeOf(cargo)) / divisor;
  const volume = `${shown(byVolume)} kg by volume at ${shown(divisor)} cm³ a kg`;
  const gross = `${shown(cargo.weightKg ?? 0)} kg gross`;
  return `The chargeable weight is ${shown(weightKg)} kg: ${byVolume ? `${gross}, ${volume}` : gross}.`;
}
