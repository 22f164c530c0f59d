import { isSame } from "../canonical.ts";
import type { Shipment } from "../case/shipment.ts";
import { withoutBlanks } from "../lists.ts";
import { nameKey } from "../names.ts";
import { cargoFields, type FreightCargo } from "./cargo.ts";

/** The facts of a shipment that a forwarder's price rests on, as they were when we asked. */
export interface QuotedGoods extends Pick<Shipment, "origin" | "destination"> {
  cargo: FreightCargo;
  /** The cargo of each line that was asked about, by its id. */
  lines: Record<string, FreightCargo>;
}

export function quotedGoodsOf(shipment: Shipment, lineIds: string[]): QuotedGoods {
  const { origin, destination, cargo = {} } = shipment;
  const asked = new Set(lineIds);
  const lines = shipment.lines.filter(({ id }) => asked.has(id));
  const byLine = Object.fromEntries(lines.map((line) => [line.id, line.cargo ?? {}]));
  return withoutBlanks({ origin, destination, cargo, lines: byLine });
}

/** A fact that was blank may be filled in, unless it makes the goods dangerous. */
export function goodsHaveChanged(quoted: QuotedGoods, shipment: Shipment): boolean {
  const moved = (was?: string, is?: string) =>
    was !== undefined && nameKey(was) !== nameKey(is ?? "");
  const differs = (was: FreightCargo | undefined, is: FreightCargo = {}) =>
    was !== undefined &&
    (cargoFields.some((field) => was[field] !== undefined && !isSame(was[field], is[field])) ||
      (!was.dangerousGoods && Boolean(is.dangerousGoods)));
  return (
    moved(quoted.origin, shipment.origin) ||
    moved(quoted.destination, shipment.destination) ||
    differs(quoted.cargo, shipment.cargo) ||
    shipment.lines.some(({ id, cargo }) => differs(quoted.lines[id], cargo))
  );
}
