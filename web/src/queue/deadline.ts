import type { Schemas } from "../api/client.ts";
import { counted, formatMoney } from "../ui/format.ts";

export function costOfMissing(deadline: Schemas["Deadline"]): string {
  const { costOfMissing: cost, unitsLost, fallbackOptionId } = deadline;
  if (cost && Number(cost.amount) > 0) {
    return fallbackOptionId
      ? `After that, the best quote left is ${formatMoney(cost)} worse`
      : `After that, a saving of ${formatMoney(cost)} is lost`;
  }
  if (unitsLost > 0) return `After that, ${counted(unitsLost, "unit")} can no longer come in time`;
  return "Another option is as good";
}
