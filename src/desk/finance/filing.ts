import type { Booking } from "../../domain/booking/booking.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import type { Change, ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { describeInvoice, type Invoice, matched, withBill } from "../../domain/finance/invoice.ts";
import { referenceKey } from "../../domain/finance/references.ts";
import { groupBy } from "../../domain/lists.ts";
import type { Database, Transaction } from "../../store/database.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { saveInvoices } from "../../store/finance/invoices.ts";
import { bookingsCalled, shipmentsBookedIn } from "../../store/finance/references.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { commitAll } from "../commit.ts";
import { readContext, type TransactionContext } from "../context.ts";
import type { CaseServices, Services } from "../services.ts";

/** Writers of this stream hold the `intake` lock, which is taken before any shipment's. */
const invoicesStream = "invoices";

export type RecordsByReference = Map<string, ShipmentRecord>;
export type BookingChange = Change & { booking: Booking };

/** The invoices to save, and the changes that they make to bookings. */
export interface Filing {
  invoices: Invoice[];
  records: RecordsByReference;
  changes: BookingChange[];
}

export function withInvoices<Result>(
  { db }: Pick<Services, "db">,
  work: (tx: Transaction) => Promise<Result>,
) {
  return db.transaction().execute(async (tx) => {
    await takeLock(tx, "intake");
    return work(tx);
  });
}

export async function lockShipmentsOf(
  tx: Transaction,
  bookingIds: string[],
): Promise<RecordsByReference> {
  return lockShipments(tx, await shipmentsBookedIn(tx, bookingIds));
}

export function bookingsIn(records: RecordsByReference): Map<string, Booking> {
  const bookings = [...records.values()].flatMap((record) => record.bookings);
  return new Map(bookings.map((booking) => [booking.id, booking]));
}

/** Matches each invoice that can be, and writes nothing. `open` reads or locks the shipments. */
export async function planFiling<Db extends Database>(
  { db, now }: TransactionContext<Db>,
  unmatched: Invoice[],
  open: (db: Db, references: string[]) => Promise<RecordsByReference>,
): Promise<Filing> {
  const keyOf = ({ reference }: Invoice) => referenceKey(reference ?? "");
  const called = await bookingsCalled(db, unmatched.map(keyOf));
  const records = await open(
    db,
    called.map(({ shipmentReference }) => shipmentReference),
  );
  const calledByKey = groupBy(called, ({ key }) => key);
  const bookings = bookingsIn(records);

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
    const evidence = [statedEvidence("system", booking.id, `Matched ${describeInvoice(invoice)}.`)];
    bookings.set(booking.id, booking);
    changes.push({ type: "booking.invoiced", booking, evidence });
    return invoice;
  });
  return { invoices, records, changes };
}

interface JournalDetails {
  actorId: string;
  type: `invoices.${"imported" | "matched" | "assigned" | "dismissed"}`;
  file?: { name: string; sha256: string };
}

/** Every invoice is written here, together with its booking and a journal entry. */
export async function commitFiling(
  services: CaseServices,
  tx: Transaction,
  filing: Filing,
  details: JournalDetails,
) {
  const { invoices, records, changes } = filing;
  const { actorId, type, ...about } = details;
  if (invoices.length === 0) return;

  const context = await readContext(services, tx);
  const byShipment = groupBy(changes, ({ booking }) => booking.action.shipmentReference);
  const drafts = [...records].flatMap(([reference, record]) => {
    const own = byShipment.get(reference);
    return own ? [{ record, changes: own }] : [];
  });
  await commitAll(context, actorId, drafts);
  await saveInvoices(tx, invoices);
  await appendToJournal(tx, [
    { stream: invoicesStream, at: context.now, actorId, type, data: { ...about, invoices } },
  ]);
}
