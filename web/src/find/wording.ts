import { counted, formatCount } from "../ui/format.ts";

export const whatSearchFinds =
  "Search finds any part of a reference, PO, container, B/L, case, booking, forwarder, customer or item.";

export function lateness(daysLate: number | null): string {
  if (daysLate === null) return "Not known";
  return daysLate === 0 ? "On time" : `${counted(daysLate, "day")} late`;
}

/** "Pumps and 2 more". */
export function firstOf([first, ...others]: string[]): string | undefined {
  return others.length > 0 ? `${first} and ${formatCount(others.length)} more` : first;
}

/** Many sheets put "PO" in the number itself. */
export function purchaseOrdersOf(numbers: string[]): string | undefined {
  const shown = firstOf(numbers);
  return shown && !/^p\.?o/i.test(shown) ? `PO ${shown}` : shown;
}
