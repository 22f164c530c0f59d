import { groupBy } from "../../domain/lists.ts";
import { recentOptions } from "../../store/desk/cases.ts";
import { wholeList } from "../../store/page.ts";
import type { Services } from "../services.ts";

/** This many quotes cover a few busy days. */
const quotesRecalled = 500;

/** The providers that have quoted lately, newest first, each with its last quote's terms. */
export async function recentProviders(services: Pick<Services, "db">) {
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
