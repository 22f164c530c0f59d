import type { Booking } from "../domain/booking/booking.ts";
import { nextStep, type Step } from "../domain/booking/schedule.ts";
import { caseOpening, caseUpdates, opensCase, withCover } from "../domain/case/consequences.ts";
import { entriesOf } from "../domain/case/entries.ts";
import {
  applyChange,
  type Change,
  openCaseOf,
  type ShipmentRecord,
} from "../domain/case/shipment-record.ts";
import type { JournalEvent } from "../domain/journal.ts";
import type { ShipmentChange } from "../domain/notify/announce.ts";
import { newsOf } from "../domain/notify/news.ts";
import { type Instant, plusMs, secondMs } from "../domain/time.ts";
import type { Transaction } from "../store/database.ts";
import { bookingRows } from "../store/desk/bookings.ts";
import { caseRows, optionRows, proposalRows, takeCaseNumbers } from "../store/desk/cases.ts";
import { listingRows } from "../store/desk/queue.ts";
import { shipmentRows } from "../store/desk/shipments.ts";
import { shipmentListRows } from "../store/find/shipment-list.ts";
import { journalRows } from "../store/journal.ts";
import { type Write, write } from "../store/write.ts";
import { monotonicTimingsFor } from "./bookings/measured-time.ts";
import type { LockedShipment, TransactionContext } from "./context.ts";
import { reportRows } from "./finance/report-rows.ts";
import { announceChanges } from "./notifications/announce.ts";
import { newsToGather } from "./notifications/news.ts";
import { listingsAfter } from "./queue/relist.ts";
import { capabilitiesFor } from "./services.ts";

/** A locked shipment's record, and the changes to make to it. */
export interface PendingChanges {
  record: ShipmentRecord;
  changes: Change[];
}

/** Returns the shipment as the changes leave it. */
export async function commit(locked: LockedShipment, actorId: string, changes: Change[]) {
  const [record = locked.record] = await commitAll(locked, actorId, [
    { record: locked.record, changes },
  ]);
  return record;
}

/**
 * The one way that a shipment, case, option, proposal or booking is written: the changes, what
 * follows from them for the case, a journal entry for each, and the notifications that they call
 * for. Returns the records as they now are.
 */
export async function commitAll(
  context: TransactionContext<Transaction>,
  actorId: string,
  drafts: PendingChanges[],
) {
  const { db: tx, now } = context;
  const changed = drafts.map(({ record, changes: given }) => {
    const changes = given.map((change) => withCover(change, record, now));
    const after = changes.reduce(applyChange, record);
    return { before: record, record: after, changes, opens: opensCase(after, now) };
  });
  const numbers = await takeCaseNumbers(tx, changed.filter(({ opens }) => opens).length);

  const events: JournalEvent[] = [];
  const written: Change[] = [];
  const reported: Change[] = [];
  const shipmentChanges: ShipmentChange[] = [];
  const records = changed.map(({ before, record, changes, opens }) => {
    const consequences = caseUpdates(record, changes, now);
    const number = opens ? numbers.shift() : undefined;
    if (number !== undefined) consequences.push(caseOpening(record, number, changes, now));

    const after = consequences.reduce(applyChange, record);
    const openCaseId = (openCaseOf(record) ?? openCaseOf(after))?.id;
    const { reference, revision } = record.shipment;
    const isListedAsBefore = consequences.length === 0 && onlyStartsSending(before, changes);
    for (const change of [...changes, ...consequences]) {
      const entries = entriesOf(change, { reference, revision, openCaseId });
      events.push(...entries.map((entry) => ({ ...entry, at: now, actorId })));
      written.push(change);
      if (!isListedAsBefore) reported.push(change);
    }
    if (!isListedAsBefore) shipmentChanges.push({ before, changes, after });
    return after;
  });

  const waiting = shipmentChanges.flatMap(({ after }) =>
    after.bookings.filter((booking) => isWaitingToGo(booking, context)),
  );
  const listings = await listingsAfter(context, shipmentChanges);
  await write(
    tx,
    shipmentRows(shipmentChanges, now),
    shipmentListRows(
      shipmentChanges.map(({ after }) => after),
      now,
    ),
    ...recordRows(context, written, waiting),
    ...reportRows(records, reported, now),
    ...listingRows(listings),
    journalRows(events),
    newsToGather(context, actorId, () => shipmentChanges.flatMap(newsOf)),
  );
  await announceChanges(context, actorId, shipmentChanges);
  return records;
}

/** Going from `authorized` to `sending` changes nothing in the queue, reports or notifications. */
function onlyStartsSending({ bookings }: ShipmentRecord, changes: Change[]): boolean {
  const keepsReference = (booking?: Booking) =>
    bookings.some(({ wireReference }) => wireReference === booking?.wireReference);
  return changes.every(
    ({ type, booking }) => type === "booking.sending" && keepsReference(booking),
  );
}

/** Such an order is made due with any change to its shipment, so that it is checked again at once. */
function isWaitingToGo(booking: Booking, context: TransactionContext): boolean {
  return booking.status === "authorized" && stepFor(booking, context)?.kind === "recheck";
}

function recordRows(context: TransactionContext, changes: Change[], waiting: Booking[]): Write[] {
  const last = <Saved extends { id: string }>(pick: (change: Change) => Saved | undefined) =>
    lastOfEach(changes.map(pick), ({ id }) => id);
  const cases = last((change) => change.case);
  const options = last((change) => change.option);
  const proposals = last((change) => change.proposal);
  const bookings = lastOfEach(
    [...changes.map(({ booking }) => booking), ...waiting],
    ({ id }) => id,
  );

  return [
    caseRows(cases),
    optionRows(options),
    proposalRows(proposals),
    bookingRows(bookings, (booking) => dueAt(booking, context)),
  ];
}

function lastOfEach<Saved>(records: (Saved | undefined)[], keyOf: (record: Saved) => string) {
  const given = records.filter((record) => record !== undefined);
  return [...new Map(given.map((record) => [keyOf(record), record])).values()];
}

/** A server that has just taken an approval sends it itself, so the others wait a moment. */
function dueAt(booking: Booking, context: TransactionContext): Instant | null {
  const step = stepFor(booking, context);
  const isJustApproved = step?.kind === "send" && step.order.authorization.at === context.now;
  const isInHand = isJustApproved && context.services.bookingWorker !== undefined;
  return isInHand ? plusMs(context.now, secondMs) : (step?.at ?? null);
}

export function stepFor(
  booking: Booking,
  { services, sendingPaused, now }: TransactionContext,
): Step | null {
  const declares = capabilitiesFor(services, booking);
  const measured = monotonicTimingsFor(services.clock, booking, declares, now);
  return nextStep(booking, { declares, paused: sendingPaused, now, ...measured });
}
