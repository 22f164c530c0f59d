import type { Booking } from "../../domain/booking/booking.ts";
import { stating } from "../../domain/case/evidence.ts";
import type { Change, ShipmentFile } from "../../domain/case/file.ts";
import { describeInvoice, type Invoice, matched, withBill } from "../../domain/finance/invoice.ts";
import { referenceKey } from "../../domain/finance/references.ts";
import { groupBy } from "../../domain/lists.ts";
import type { Database, Transaction } from "../../store/database.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { saveInvoices } from "../../store/finance/invoices.ts";
import { bookingsCalled, shipmentsBookedIn } from "../../store/finance/references.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { commitAll } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { type Moment, momentOn } from "../open-file.ts";

/** Its lock is `intake`, which is taken before any shipment's. */
const invoicesStream = "invoices";

export type Files = Map<string, ShipmentFile>;
export type BookingChange = Change & { booking: Booking };

/** Invoices as they are to be, and what that does to bookings. */
export interface Filing {
  invoices: Invoice[];
  files: Files;
  changes: BookingChange[];
}

export function withInvoices<Result>(desk: Desk, work: (tx: Transaction) => Promise<Result>) {
  return desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "intake");
    return work(tx);
  });
}

export async function lockFilesOf(tx: Transaction, bookingIds: string[]): Promise<Files> {
  return lockFiles(tx, await shipmentsBookedIn(tx, bookingIds));
}

export function bookingsIn(files: Files): Map<string, Booking> {
  const bookings = [...files.values()].flatMap((file) => file.bookings);
  return new Map(bookings.map((booking) => [booking.id, booking]));
}

/** Matches each invoice that can be. It writes nothing, and `open` says whether it locks. */
export async function planFiling<Db extends Database>(
  { db, now }: Moment<Db>,
  unmatched: Invoice[],
  open: (db: Db, references: string[]) => Promise<Files>,
): Promise<Filing> {
  const keyOf = ({ reference }: Invoice) => referenceKey(reference ?? "");
  const called = await bookingsCalled(db, unmatched.map(keyOf));
  const files = await open(
    db,
    called.map(({ shipmentReference }) => shipmentReference),
  );
  const calledByKey = groupBy(called, ({ key }) => key);
  const bookings = bookingsIn(files);

  const changes: BookingChange[] = [];
  const invoices = unmatched.map((before) => {
    const named = calledByKey.get(keyOf(before)) ?? [];
    const invoice = matched(
      before,
      named.flatMap(({ bookingId }) => bookings.get(bookingId) ?? []),
    );
    const target = bookings.get(invoice.bookingId ?? "");
    if (!target) return invoice;

    const booking = withBill(target, invoice, now);
    const evidence = [stating("system", booking.id, `Matched ${describeInvoice(invoice)}.`)];
    bookings.set(booking.id, booking);
    changes.push({ type: "booking.invoiced", booking, evidence });
    return invoice;
  });
  return { invoices, files, changes };
}

interface Occasion {
  actorId: string;
  type: `invoices.${"imported" | "matched" | "assigned" | "dismissed"}`;
  file?: { name: string; sha256: string };
}

/** The one way that an invoice is written: with its booking, and in the journal. */
export async function commitFiling(
  desk: Desk,
  tx: Transaction,
  filing: Filing,
  occasion: Occasion,
) {
  const { invoices, files, changes } = filing;
  const { actorId, type, ...about } = occasion;
  if (invoices.length === 0) return;

  const moment = await momentOn(desk, tx);
  const byShipment = groupBy(changes, ({ booking }) => booking.action.shipmentReference);
  const drafts = [...files].flatMap(([reference, file]) => {
    const own = byShipment.get(reference);
    return own ? [{ file, changes: own }] : [];
  });
  await commitAll(moment, actorId, drafts);
  await saveInvoices(tx, invoices);
  await appendToJournal(tx, [
    { stream: invoicesStream, at: moment.now, actorId, type, data: { ...about, invoices } },
  ]);
}
