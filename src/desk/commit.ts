import type { Booking } from "../domain/booking/booking.ts";
import { nextStep, type Step } from "../domain/booking/schedule.ts";
import { caseUpdates, opening, opensCase, withCover } from "../domain/case/consequences.ts";
import { entriesOf } from "../domain/case/entries.ts";
import { applyChange, type Change, openCaseOf, type ShipmentFile } from "../domain/case/file.ts";
import type { JournalEvent } from "../domain/journal.ts";
import type { Passage } from "../domain/notify/announce.ts";
import type { Transaction } from "../store/database.ts";
import { bookingRows } from "../store/desk/bookings.ts";
import { caseRows, optionRows, proposalRows, takeCaseNumbers } from "../store/desk/cases.ts";
import { listingRows } from "../store/desk/queue.ts";
import { shipmentRows } from "../store/desk/shipments.ts";
import { journalRows } from "../store/journal.ts";
import { type Write, write } from "../store/write.ts";
import { measuredFor } from "./bookings/measured-time.ts";
import { declarationFor } from "./desk.ts";
import { reportRows } from "./finance/report-rows.ts";
import { announceChanges } from "./notifications/announce.ts";
import type { LockedFile, Moment } from "./open-file.ts";
import { listingsAfter } from "./queue/relist.ts";

/** A locked file and what is to change in it. */
export interface Draft {
  file: ShipmentFile;
  changes: Change[];
}

export async function commit(locked: LockedFile, actorId: string, changes: Change[]) {
  await commitAll(locked, actorId, [{ file: locked.file, changes }]);
}

/**
 * The one way that a shipment, case, option, proposal or booking is written: the changes, what
 * follows from them for the case, a journal entry for each, and the notifications that they call
 * for. Returns the files as they now are.
 */
export async function commitAll(moment: Moment<Transaction>, actorId: string, drafts: Draft[]) {
  const { db: tx, now } = moment;
  const changed = drafts.map(({ file, changes: given }) => {
    const changes = given.map((change) => withCover(change, file, now));
    const after = changes.reduce(applyChange, file);
    return { before: file, file: after, changes, opens: opensCase(after, now) };
  });
  const numbers = await takeCaseNumbers(tx, changed.filter(({ opens }) => opens).length);

  const events: JournalEvent[] = [];
  const written: Change[] = [];
  const passages: Passage[] = [];
  const files = changed.map(({ before, file, changes, opens }) => {
    const consequences = caseUpdates(file, changes, now);
    const number = opens ? numbers.shift() : undefined;
    if (number !== undefined) consequences.push(opening(file, number, changes, now));

    const after = consequences.reduce(applyChange, file);
    const openCaseId = (openCaseOf(file) ?? openCaseOf(after))?.id;
    const { reference, revision } = file.shipment;
    for (const change of [...changes, ...consequences]) {
      const entries = entriesOf(change, { reference, revision, openCaseId });
      events.push(...entries.map((entry) => ({ ...entry, at: now, actorId })));
      written.push(change);
    }
    if (changes.length + consequences.length > 0) passages.push({ before, changes, after });
    return after;
  });

  const listings = await listingsAfter(moment, passages);
  await write(
    tx,
    ...recordRows(moment, written),
    ...reportRows(files, written, now),
    ...listingRows(listings),
    journalRows(events),
  );
  await announceChanges(moment, passages);
  return files;
}

function recordRows(moment: Moment, changes: Change[]): Write[] {
  const last = <Saved extends { id: string }>(pick: (change: Change) => Saved | undefined) =>
    lastOfEach(changes.map(pick), ({ id }) => id);
  const shipments = lastOfEach(
    changes.map((change) => change.shipment),
    ({ reference }) => reference,
  );
  const cases = last((change) => change.case);
  const options = last((change) => change.option);
  const proposals = last((change) => change.proposal);
  const bookings = last((change) => change.booking);

  return [
    shipmentRows(shipments, moment.now),
    caseRows(cases),
    optionRows(options),
    proposalRows(proposals),
    bookingRows(bookings, (booking) => stepFor(booking, moment)?.at ?? null),
  ];
}

function lastOfEach<Saved>(records: (Saved | undefined)[], keyOf: (record: Saved) => string) {
  const given = records.filter((record) => record !== undefined);
  return [...new Map(given.map((record) => [keyOf(record), record])).values()];
}

export function stepFor(booking: Booking, { desk, sendingPaused, now }: Moment): Step | null {
  const declares = declarationFor(desk, booking);
  const measured = measuredFor(desk.clock, booking, declares, now);
  return nextStep(booking, { declares, paused: sendingPaused, now, ...measured });
}
