import { groupBy } from "../../domain/lists.ts";
import { recentOptions } from "../../store/desk/recent-options.ts";
import { wholeList } from "../../store/page.ts";
import type { Services } from "../services.ts";

/** A few days of a busy desk. */
const quotesRecalled = 500;

/** Who has quoted lately, newest first, each as they last quoted. */
export async function recentProviders(services: Services) {
  const options = (await recentOptions(services.db, quotesRecalled)).filter(
    ({ withdrawn }) => !withdrawn,
  );
  const latest = [...groupBy(options, ({ provider }) => provider).values()].flatMap((theirs) =>
    theirs.slice(0, 1),
  );
  return wholeList(
    latest.map(({ provider, mode, cost }) => ({
      name: provider,
      mode,
      currency: cost.currency,
    })),
  );
}
