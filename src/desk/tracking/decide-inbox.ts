import type { Change, ShipmentFile } from "../../domain/case/file.ts";
import { type Identifier, shipmentLimits } from "../../domain/case/shipment.ts";
import { conflict, found, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { counted } from "../../domain/text.ts";
import { isSameIdentifier } from "../../domain/tracking/identifiers.ts";
import { type Filing, identifiersOf, type Target } from "../../domain/tracking/match.ts";
import type { Transaction } from "../../store/database.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { findFilings, refileEvents, removeLinks } from "../../store/tracking/events.ts";
import { addKeys } from "../../store/tracking/keys.ts";
import { findMessage, recordReading } from "../../store/tracking/messages.ts";
import { commitAll, type Draft } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { type Moment, momentOn } from "../open-file.ts";
import { enteredBy, saidBy } from "../testimony.ts";
import { catchUp, keysToFile } from "./catch-up.ts";
import { fileAfter, retrack } from "./retrack.ts";

/** Its lock is `intake`. */
const inboxStream = "inbox";

export interface Assignment {
  eventIds: string[];
  targets: Target[];
  /** Give the shipments these events' identifiers, so that the next ones need nobody. */
  remember: boolean;
}

/** Attaches events that are waiting, or were dismissed, where a person says that they belong. */
export function assignEvents(
  desk: Desk,
  actor: Actor,
  { eventIds, targets, remember }: Assignment,
) {
  return deciding(desk, actor, async (tx) => {
    const stored = await filingsWithIds(tx, eventIds);
    const taken = stored.find(({ status }) => status === "attached");
    if (taken) throw alreadyAttached(taken);

    const files = await lockFiles(
      tx,
      targets.map(({ reference }) => reference),
    );
    const moment = await momentOn(desk, tx);
    const events = stored.map(({ event }) => event);
    const distinct = [...new Map(targets.map((target) => [target.reference, target])).values()];
    const drafts = distinct.map(({ reference, bookingId }): Draft => {
      const file = found(files.get(reference), "shipment", reference);
      if (bookingId) refuseUnlessBooked(file, bookingId);
      const named = remember && !bookingId ? events.flatMap((it) => it.references) : [];
      return { file, changes: [assignmentOn(file, actor, events.length, named)] };
    });

    const assigned = events.map(
      (event): Filing => ({ event, status: "attached", targets: distinct }),
    );
    await refileEvents(tx, assigned, { by: actorOnRecord(actor), at: moment.now, reason: null });

    const taught = drafts.map(fileAfter);
    await addKeys(tx, taught.flatMap(keysToFile));
    const followers = await catchUp(tx, taught);
    await refileEvents(tx, followers);

    await commitAll(moment, actor.id, await retrack(tx, drafts, [...assigned, ...followers]));
    await journal(moment, actor, "inbox.assigned", { eventIds, targets: distinct, remember });
    return { events: assigned.length + followers.length };
  });
}

/** Sets events aside. One that is attached is taken off its shipments, with all that it caused. */
export function dismissEvents(desk: Desk, actor: Actor, eventIds: string[], reason?: string) {
  return deciding(desk, actor, async (tx) => {
    const stored = await filingsWithIds(tx, eventIds);
    const references = stored.flatMap(({ targets }) => targets.map((it) => it.reference));
    const files = await lockFiles(tx, references);
    const moment = await momentOn(desk, tx);

    const dismissed = stored.map(
      ({ event }): Filing => ({ event, status: "dismissed", targets: [] }),
    );
    const decision = { by: actorOnRecord(actor), at: moment.now, reason: reason ?? null };
    await removeLinks(tx, eventIds);
    await refileEvents(tx, dismissed, decision);

    const drafts = [...files].map(([reference, file]): Draft => {
      const count = counted(references.filter((it) => it === reference).length, "tracking event");
      const evidence = [enteredBy(actor, `Took off ${count}.`), ...saidBy(actor, reason)];
      return { file, changes: [{ type: "shipment.tracked", evidence }] };
    });
    await commitAll(moment, actor.id, await retrack(tx, drafts, []));
    await journal(moment, actor, "inbox.dismissed", { eventIds, reason: decision.reason });
    return { events: dismissed.length };
  });
}

/** Takes an unreadable message out of the inbox. Its bytes stay. */
export function dismissMessage(desk: Desk, actor: Actor, id: string): Promise<void> {
  return deciding(desk, actor, async (tx) => {
    const { status } = found(await findMessage(tx, id), "message", id);
    if (status === "dismissed") return;
    if (status !== "unreadable") {
      throw new Refused(
        conflict("message_readable", "Only an unreadable message can be dismissed."),
      );
    }
    await recordReading(tx, id, "dismissed", {});
    await journal(await momentOn(desk, tx), actor, "inbox.message_dismissed", { messageId: id });
  });
}

async function deciding<Result>(
  desk: Desk,
  actor: Actor,
  work: (tx: Transaction) => Promise<Result>,
) {
  refuseIf(permissionRefusal(actor, "decide"));
  return desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "intake");
    return work(tx);
  });
}

async function filingsWithIds(tx: Transaction, ids: string[]): Promise<Filing[]> {
  const byId = new Map((await findFilings(tx, ids)).map((filing) => [filing.event.id, filing]));
  return [...new Set(ids)].map((id) => found(byId.get(id), "event", id));
}

function alreadyAttached({ targets }: Filing): Refused {
  const where = targets.map(({ reference }) => reference).join(", ");
  const message = `An event is already attached to ${where}. To move it, take it off there first.`;
  return new Refused(conflict("event_attached", message, "eventIds"));
}

function refuseUnlessBooked({ bookings, shipment }: ShipmentFile, bookingId: string): void {
  if (bookings.some(({ id, status }) => id === bookingId && status === "booked")) return;
  const message = `${bookingId} is not a booked leg of ${shipment.reference}.`;
  throw new Refused(conflict("not_a_recovery_leg", message, "targets"));
}

/** An order or an account number covers other shipments too. */
const tooBroad: Identifier["type"][] = ["purchase_order", "other"];

function assignmentOn(
  { shipment }: ShipmentFile,
  actor: Actor,
  count: number,
  named: Identifier[],
): Change {
  const identifiers = [...shipment.identifiers];
  for (const identifier of named.filter(({ type }) => !tooBroad.includes(type))) {
    const known = identifiersOf({ ...shipment, identifiers });
    const isNew = !known.some((each) => isSameIdentifier(each, identifier));
    if (isNew && identifiers.length < shipmentLimits.identifiersMax) identifiers.push(identifier);
  }
  const evidence = [
    enteredBy(actor, `Assigned ${counted(count, "tracking event")} from the inbox.`),
  ];
  return { type: "shipment.tracked", shipment: { ...shipment, identifiers }, evidence };
}

function journal({ db, now }: Moment<Transaction>, actor: Actor, type: string, data: object) {
  return appendToJournal(db, [{ stream: inboxStream, at: now, actorId: actor.id, type, data }]);
}
