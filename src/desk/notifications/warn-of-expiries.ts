import { groupBy } from "../../domain/lists.ts";
import { expiryNotices } from "../../domain/notify/expiring.ts";
import { minuteMs, plusMs } from "../../domain/time.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import { unwarnedQuotes } from "../../store/outbox/subjects.ts";
import { readShipmentContext } from "../context.ts";
import { tryRecord } from "../health/set-aside.ts";
import type { Services } from "../services.ts";
import { currentSituation } from "../situation.ts";
import { announce } from "./announce.ts";

/**
 * Queues a warning for each quote that is about to expire. It takes no shipment's lock, because
 * delivery checks again whether the case has moved on.
 */
export async function warnOfExpiries(services: Services): Promise<void> {
  const { db, notifications } = services;
  const isWanted = notifications?.channels.some(({ profile }) =>
    profile.events.includes("quote.expiring"),
  );
  if (!notifications || !isWanted) return;

  const now = await services.clock.now(db);
  const by = plusMs(now, notifications.quoteWarningMinutes * minuteMs);
  const quotes = await unwarnedQuotes(db, now, by);

  for (const [caseId, unwarned] of groupBy(quotes, (quote) => quote.caseId)) {
    await tryRecord(services, { job: "check on expiring quotes", record: caseId }, async () => {
      const context = await readShipmentContext(services, { kind: "case", id: caseId });
      const situation = await currentSituation(context, caseId);
      const optionIds = unwarned.map(({ optionId }) => optionId);
      await announce(context, expiryNotices(situation, await proposalsOn(db, [caseId]), optionIds));
    });
  }
}
