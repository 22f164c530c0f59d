import { z } from "zod";
import { cargoLimits } from "../../domain/freight/cargo.ts";
import { text } from "./common.ts";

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
