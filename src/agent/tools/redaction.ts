import { budgetLeft } from "../../domain/decision/eligibility.ts";
import type { Database } from "../../store/database.ts";
import { staffAddresses } from "../../store/evidence/entries.ts";

/**
 * The text without the budget's balance and staff e-mail addresses, which the model does not need.
 * Either can turn up in any sentence, since a person with no name goes by their address.
 */
export async function redacted(db: Database, text: string): Promise<string> {
  const longestFirst = (await staffAddresses(db)).sort((a, b) => b.length - a.length);
  const literals = longestFirst.map((address) => address.replace(/[^\w@]/g, "\\$&"));
  return text.replace(new RegExp([budgetLeft.source, ...literals].join("|"), "gi"), "[withheld]");
}
