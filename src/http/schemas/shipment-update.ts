import { z } from "zod";
import { identifierTypes, latenessBases, shipmentLimits } from "../../domain/case/shipment.ts";
import { isTimeZone } from "../../domain/time.ts";
import { money, omissible, stated, text } from "./common.ts";

export const reference = text(shipmentLimits.referenceLengthMax);
export const units = z.int().min(1).max(shipmentLimits.unitsMax);
export const label = text(shipmentLimits.textLengthMax);

export const identifier = z.object({ type: z.enum(identifierTypes), value: label });
export const latenessCost = z.object({ basis: z.enum(latenessBases), amount: money });
export const stockCover = z.int().min(0).max(shipmentLimits.unitsMax);

const line = z.object({
  units,
  promisedBy: stated,
  item: omissible(label),
  customer: omissible(label),
  value: omissible(money),
  stockCover: omissible(stockCover),
  latenessCost: omissible(latenessCost),
  deliveredAt: omissible(stated),
});

export const shipmentUpdate = z.object({
  reference,
  identifiers: omissible(z.array(identifier).max(shipmentLimits.identifiersMax)),
  origin: omissible(label),
  destination: omissible(label),
  timeZone: omissible(z.string().refine(isTimeZone, "must be an IANA zone, such as Europe/Paris")),
  mode: omissible(label),
  carrier: omissible(label),
  vessel: omissible(label),
  voyage: omissible(label),
  eta: omissible(stated),
  deliveredAt: omissible(stated),
  lines: z.array(line).min(1).max(shipmentLimits.linesMax),
});
