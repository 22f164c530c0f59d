import type { FreightCargo, FreightMode } from "./cargo.ts";
import { asNumber, divideUp, exact, formatQuantity, largerOf, wholeUnit } from "./quantity.ts";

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
  return largerOf(exact(volumeM3) * 1_000_000n, divideUp(measured, wholeUnit * wholeUnit));
}

/** Null where the gross weight is not known. */
export function chargeableWeightKg(
  cargo: FreightCargo,
  mode: FreightMode,
  divisor = volumeDivisors[mode],
): number | null {
  if (!cargo.weightKg) return null;
  const weight = largerOf(exact(cargo.weightKg), divideUp(volumeOf(cargo), BigInt(divisor)));
  const step = mode === "air" || mode === "express" ? wholeUnit / 2n : wholeUnit / 1000n;
  return asNumber(divideUp(weight, step) * step);
}

export function describeWeighing(cargo: FreightCargo, divisor: number, weightKg: number): string {
  const byVolume = asNumber(volumeOf(cargo)) / divisor;
  const volume = `${formatQuantity(byVolume)} kg by volume at ${formatQuantity(divisor)} cm³ a kg`;
  const gross = `${formatQuantity(cargo.weightKg ?? 0)} kg gross`;
  return `The chargeable weight is ${formatQuantity(weightKg)} kg: ${byVolume ? `${gross}, ${volume}` : gross}.`;
}
