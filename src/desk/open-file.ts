import type { Booking } from "../domain/booking/booking.ts";
import type { ShipmentFile } from "../domain/case/file.ts";
import { found } from "../domain/refusal.ts";
import type { Instant } from "../domain/time.ts";
import type { Database, Transaction } from "../store/database.ts";
import { type Locator, lockFile, readFile } from "../store/desk/files.ts";
import { readWorkspace, type Workspace, type WorkspaceNow } from "../store/desk/workspace.ts";
import type { Desk } from "./desk.ts";

/** The desk at one moment, with the connection that saw it. */
export interface Moment<Db extends Database = Database> extends Workspace {
  desk: Desk;
  db: Db;
  now: Instant;
}

export interface OpenFile<Db extends Database = Database> extends Moment<Db> {
  file: ShipmentFile;
}

export type LockedFile = OpenFile<Transaction>;

export async function momentOn<Db extends Database>(desk: Desk, db: Db): Promise<Moment<Db>> {
  return asOf(desk, db, await readWorkspace(db));
}

async function asOf<Db extends Database, Read extends WorkspaceNow>(
  desk: Desk,
  db: Db,
  read: Read,
) {
  const { databaseTime, ...rest } = read;
  return { ...rest, desk, db, now: await desk.clock.now(db, databaseTime) };
}

/** One transaction under the shipment's lock. The time and policy are read once it is held. */
export function withFile<Result>(
  desk: Desk,
  locator: Locator,
  work: (locked: LockedFile) => Promise<Result>,
): Promise<Result> {
  return desk.db.transaction().execute(async (tx) => {
    const read = found(await lockFile(tx, locator), locator.kind, locator.id);
    return work(await asOf(desk, tx, read));
  });
}

export function withBooking<Result>(
  desk: Desk,
  id: string,
  work: (booking: Booking, locked: LockedFile) => Promise<Result>,
): Promise<Result> {
  return withFile(desk, { kind: "booking", id }, (locked) => work(bookingIn(locked, id), locked));
}

/** For reading only. */
export async function viewFile(desk: Desk, locator: Locator): Promise<OpenFile> {
  return asOf(desk, desk.db, found(await readFile(desk.db, locator), locator.kind, locator.id));
}

export function bookingIn({ file }: OpenFile, id: string): Booking {
  const booking = file.bookings.find((each) => each.id === id);
  return found(booking, "booking", id);
}
