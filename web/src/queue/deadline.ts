import type { Schemas } from "../api/client.ts";
import { counted, formatMoney } from "../ui/format.ts";

export function costOfMissing({ costOfMissing: cost, unitsLost }: Schemas["Deadline"]): string {
  if (cost && Number(cost.amount) > 0) return `Missing it costs ${formatMoney(cost)}`;
  if (unitsLost > 0) return `Missing it leaves ${counted(unitsLost, "unit")} late`;
  return "Another option is as good";
}
