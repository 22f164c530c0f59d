import { canonicalJson, sha256Hex } from "../canonical.ts";
import type { Line, Shipment } from "../case/shipment.ts";
import { type CargoPart, cargoParts } from "./cargo.ts";

/**
 * What each part of the cargo is remembered under: a sender by the origin, a weight by the items and
 * their number. Where the shipment does not name that, the part is remembered for it alone.
 */
export function subjectsOf(
  shipment: Shipment,
  units: number,
): { part: CargoPart; subject: string }[] {
  const { origin, destination, reference, lines } = shipment;
  const distinct = (pick: (line: Line) => string | undefined) =>
    [...new Set(lines.flatMap((line) => pick(line) ?? []))].sort();
  const customers = distinct((line) => line.customer);
  const items = distinct((line) => line.item);
  const goods = items.length > 0 ? items : { reference };

  const dependsOn: Record<CargoPart, unknown> = {
    from: origin ?? { reference },
    to: destination || customers.length > 0 ? [destination, customers] : { reference },
    ocean: origin && destination ? [origin, destination] : { reference },
    contents: goods,
    weight: [goods, units],
    size: [goods, units],
    customs: [goods, units],
  };
  return cargoParts.map((part) => ({
    part,
    subject: sha256Hex(canonicalJson([part, dependsOn[part]])),
  }));
}
