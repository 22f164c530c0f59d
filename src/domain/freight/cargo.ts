import { sum } from "../lists.ts";
import { counted } from "../text.ts";

export interface Package {
  count: number;
  lengthCm: number;
  widthCm: number;
  heightCm: number;
}

/** What a forwarder needs to know of the goods in order to price them. */
export interface FreightCargo {
  /** The gross weight of all of it. */
  weightKg?: number;
  volumeM3?: number;
  packages?: Package[];
  /** How many packages there are, where their sizes are not known. */
  packageCount?: number;
  /** Such as "UN3481, class 9". False where the goods are known not to be dangerous. */
  dangerousGoods?: string | false;
  /** Where the goods can be picked up. */
  pickupAt?: string;
}

export const cargoFields = [
  "weightKg",
  "volumeM3",
  "packages",
  "packageCount",
  "dangerousGoods",
  "pickupAt",
] as const;
export type CargoField = (typeof cargoFields)[number];

/** Every way in holds cargo to these. */
export const cargoLimits = {
  weightKgMax: 100_000_000,
  volumeM3Max: 1_000_000,
  sideCmMax: 10_000,
  packagesMax: 1_000_000,
  packageSizesMax: 100,
  textLengthMax: 500,
};

/** To the gram, which also clears the noise of binary fractions. No goods weigh nothing. */
export function roundedKg(kg: number): number {
  return Math.max(0.001, Number(kg.toFixed(3)));
}

/** To the cubic centimetre. */
export function roundedM3(m3: number): number {
  return Math.max(0.000001, Number(m3.toFixed(6)));
}

export function volumeOfPackages(packages: Package[]): number {
  const cm3 = packages.map((it) => it.count * it.lengthCm * it.widthCm * it.heightCm);
  return roundedM3(sum(cm3) / 1_000_000);
}

export function packageCountOf({ packages, packageCount }: FreightCargo): number | undefined {
  return packages ? sum(packages.map(({ count }) => count)) : packageCount;
}

/** Packages of one size are counted together. */
export function groupedPackages(packages: Package[]): Package[] {
  const bySize = new Map<string, Package>();
  for (const each of packages) {
    const size = `${each.lengthCm} ${each.widthCm} ${each.heightCm}`;
    bySize.set(size, { ...each, count: each.count + (bySize.get(size)?.count ?? 0) });
  }
  return [...bySize.values()];
}

const figures = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

/** Each field that is known, as people read it: "1,250 kg", "2 of 120 × 80 × 100 cm". */
export function cargoInWords(cargo: FreightCargo): Partial<Record<CargoField, string>> {
  const { weightKg, volumeM3, packages, packageCount, dangerousGoods, pickupAt } = cargo;
  const sizes = packages?.map(
    (it) => `${figures.format(it.count)} of ${it.lengthCm} × ${it.widthCm} × ${it.heightCm} cm`,
  );
  return {
    weightKg: weightKg ? `${figures.format(weightKg)} kg` : undefined,
    volumeM3: volumeM3 ? `${figures.format(volumeM3)} m³` : undefined,
    packages: sizes?.join(", "),
    packageCount: packageCount ? counted(packageCount, "package") : undefined,
    dangerousGoods: dangerousGoods === false ? "Not dangerous" : dangerousGoods,
    pickupAt,
  };
}

export const freightModes = ["air", "express", "sea", "road"] as const;
export type FreightMode = (typeof freightModes)[number];
