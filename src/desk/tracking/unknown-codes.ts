import { groupBy } from "../../domain/lists.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, may, permissionRefusal } from "../../domain/roles.ts";
import type { CodeMeaning } from "../../domain/tracking/feed-code.ts";
import { withMeanings } from "../../feeds/tracking/given-meanings.ts";
import type { Transaction } from "../../store/database.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { appendToJournal } from "../../store/journal.ts";
import { retryingDeadlocks, takeLock } from "../../store/locks.ts";
import { wholeList } from "../../store/page.ts";
import {
  countUnknownCodes,
  eventIdsBehind,
  hasSeenCode,
  markApplied,
  readMeanings,
  rewriteEvents,
  saveMeaning,
} from "../../store/tracking/codes.ts";
import { findPlacements } from "../../store/tracking/events.ts";
import { readContext } from "../context.ts";
import type { CaseServices, Services } from "../services.ts";
import { commitEdits, type ShipmentEdit } from "../shipments/edit-shipments.ts";
import { allowedAmong } from "../views/allowed.ts";
import { inboxStream } from "./decide-inbox.ts";

const listedMax = 500;
const batchSize = 500;

/** The codes that no list explains, each with its latest event as a clue to what it means. */
export async function listUnknownCodes(services: Pick<Services, "db">, actor: Actor) {
  const allowed = allowedAmong({ explain: may(actor.role, "decide") });
  const codes = await countUnknownCodes(services.db, listedMax);
  return wholeList(
    codes.map(({ latest, ...code }) => ({
      ...code,
      text: latest.text?.untrusted ?? null,
      messageId: latest.message.id,
      allowed,
    })),
  );
}

/** Says what one feed means by a code. The events that are stored count from now on, too. */
export async function explainCode(services: CaseServices, actor: Actor, given: CodeMeaning) {
  refuseIf(permissionRefusal(actor, "decide"));
  await services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "intake");
    found((await hasSeenCode(tx, given)) ? given : null, "unknown code", given.code);
    await saveMeaning(tx, given, actor.id);
    const entry = { stream: inboxStream, at: await services.clock.now(tx), actorId: actor.id };
    await appendToJournal(tx, [{ ...entry, type: "inbox.code_explained", data: { ...given } }]);
  });
  await applyMeanings(services);
}

/** Brings stored events up to date in batches, so that a server that dies leaves work for the next. */
export async function applyMeanings(services: CaseServices): Promise<void> {
  while (await retryingDeadlocks(services.db, (tx) => applyNextBatch(services, tx)));
}

async function applyNextBatch(services: CaseServices, tx: Transaction): Promise<boolean> {
  await takeLock(tx, "intake");
  const meanings = await readMeanings(tx);
  const given = meanings.find(({ is_applied }) => !is_applied);
  if (!given) return false;

  const stored = await findPlacements(tx, await eventIdsBehind(tx, given, batchSize));
  if (stored.length < batchSize) await markApplied(tx, given);
  const placements = stored.map((it) => ({ ...it, event: withMeanings(it.event, meanings) }));
  const links = placements.flatMap(({ event, targets }) => targets.map((it) => ({ ...it, event })));
  const byShipment = groupBy(links, ({ reference }) => reference);

  const records = await lockShipments(tx, [...byShipment.keys()]);
  await rewriteEvents(
    tx,
    placements.map(({ event }) => event),
  );
  const edits = [...records].map(([reference, record]): ShipmentEdit => {
    const arrived = byShipment.get(reference)?.map(({ event }) => event);
    return { record, type: "shipment.tracked", arrived };
  });
  await commitEdits(await readContext(services, tx), given.given_by, edits);
  return true;
}
