import type { Shipment } from "../../domain/case/shipment.ts";
import type { FreightCargo } from "../../domain/freight/cargo.ts";
import { cargoOfUnits, type UnitsOfLine } from "../../domain/freight/part-cargo.ts";
import type { Database } from "../../store/database.ts";
import { readItemDefaults } from "../../store/desk/item-defaults.ts";

/** The cargo of some of a shipment's units, by its items' defaults as they are now. */
export async function readCargoOfUnits(
  db: Database,
  shipment: Shipment,
  parts: UnitsOfLine[],
): Promise<FreightCargo> {
  const items = shipment.lines.flatMap(({ item }) => item ?? []);
  return cargoOfUnits(shipment, parts, await readItemDefaults(db, items));
}
