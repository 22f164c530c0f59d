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
  /** Such as "UN3481, class 9". False where the goods are known not to be dangerous. */
  dangerousGoods?: string | false;
  /** Where the goods can be picked up. */
  pickupAt?: string;
}

export const freightModes = ["air", "express", "sea", "road"] as const;
export type FreightMode = (typeof freightModes)[number];
