import { z } from "zod";
import { cargoLimits } from "../../domain/freight/cargo.ts";
import { itemDefaultLimits } from "../../domain/freight/item-defaults.ts";
import { omissible, text } from "./common.ts";

const weightKg = z.number().positive().max(cargoLimits.weightKgMax);
const volumeM3 = z.number().positive().max(cargoLimits.volumeM3Max);
const side = z.number().positive().max(cargoLimits.sideCmMax);
const count = z.int().min(1).max(cargoLimits.packagesMax);
const packageSize = z.strictObject({ lengthCm: side, widthCm: side, heightCm: side });
const packages = z.array(packageSize.extend({ count })).max(cargoLimits.packageSizesMax);
const pickupAt = text(cargoLimits.textLengthMax);
const dangerousGoods = z
  .union([text(cargoLimits.textLengthMax), z.literal(false)])
  .describe('Such as "UN3481, class 9", or false where the goods are known not to be dangerous.');

/** Strict, so that a `weightLb` is refused and not passed over. */
export const freightCargo = z
  .strictObject({
    weightKg: weightKg.optional().describe("The gross weight of all of it."),
    volumeM3: volumeM3.optional(),
    packages: packages.min(1).optional(),
    packageCount: count.optional().describe("Where the packages' sizes are not known."),
    dangerousGoods: dangerousGoods.optional(),
    pickupAt: pickupAt.optional().describe("Where the goods can be picked up."),
  })
  .meta({ id: "FreightCargo" });

/** As elsewhere in a shipment, a null or a blank means "not given". So does an empty list. */
export const givenCargo = z.strictObject({
  weightKg: omissible(weightKg).describe("The gross weight of all of it."),
  volumeM3: omissible(volumeM3),
  packages: omissible(packages),
  packageCount: omissible(count).describe("Where the packages' sizes are not known."),
  dangerousGoods: omissible(dangerousGoods),
  pickupAt: omissible(pickupAt),
});

export const cargoCorrection = z
  .strictObject({
    weightKg: weightKg.nullish(),
    volumeM3: volumeM3.nullish(),
    packages: packages.min(1).nullish(),
    packageCount: count.nullish(),
    dangerousGoods: dangerousGoods.nullish(),
    pickupAt: pickupAt.nullish(),
  })
  .describe("Null clears a field, and leaving it out keeps it.");

const item = text(itemDefaultLimits.nameLengthMax);

export const itemDefault = z
  .strictObject({
    item: item.describe("As lines name it. Case and extra spaces do not count."),
    unitWeightKg: weightKg.optional().describe("Gross, with the unit's share of the packing."),
    unitVolumeM3: volumeM3.optional(),
    unitsPerPackage: count.optional().describe("Left out, a package holds one unit."),
    packageSize: packageSize.optional(),
    dangerousGoods: dangerousGoods.optional(),
    pickupAt: pickupAt.optional(),
  })
  .meta({ id: "ItemDefault" });

export const itemDefaultsChange = z.strictObject({
  set: z.array(itemDefault).max(itemDefaultLimits.itemsAtOnceMax).optional(),
  remove: z.array(item).max(itemDefaultLimits.itemsAtOnceMax).optional(),
});

export const shipmentCargo = z.object({
  all: freightCargo,
  atRisk: freightCargo.describe("Of the units that the open case has at risk."),
  itemDefaults: z.array(itemDefault).describe("Those of its items."),
});
