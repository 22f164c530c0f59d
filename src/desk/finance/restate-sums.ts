import { lockFiles } from "../../store/desk/files.ts";
import { copySpendToBookings, shipmentsWithStaleSums } from "../../store/finance/recoveries.ts";
import { write } from "../../store/write.ts";
import type { Desk } from "../desk.ts";
import { reportRows } from "./report-rows.ts";

const bookingsPerTransaction = 200;

/** After an upgrade, works each booking's sums out again from its record, which stays as it is. */
export async function restateSums({ db, clock }: Pick<Desk, "db" | "clock">): Promise<void> {
  for (;;) {
    const references = await shipmentsWithStaleSums(db, bookingsPerTransaction);
    if (references.length === 0) return;

    await db.transaction().execute(async (tx) => {
      const files = [...(await lockFiles(tx, references)).values()];
      const bookings = files.flatMap((file) => file.bookings);
      const unchanged = bookings.map((booking) => ({ type: "booking.restated" as const, booking }));
      await write(tx, ...reportRows(files, unchanged, await clock.now(tx)));
      await copySpendToBookings(
        tx,
        bookings.map(({ id }) => id),
      );
    });
  }
}
