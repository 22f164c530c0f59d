import { lockShipments } from "../../store/desk/shipment-records.ts";
import { copySpendToBookings, shipmentsWithStaleSums } from "../../store/finance/recoveries.ts";
import { write } from "../../store/write.ts";
import type { Services } from "../services.ts";
import { reportRows } from "./report-rows.ts";

const bookingsPerTransaction = 200;

/** After an upgrade, works each booking's sums out again from its record, which stays as it is. */
export async function restateSums({ db, clock }: Pick<Services, "db" | "clock">): Promise<void> {
  for (;;) {
    const references = await shipmentsWithStaleSums(db, bookingsPerTransaction);
    if (references.length === 0) return;

    await db.transaction().execute(async (tx) => {
      const records = [...(await lockShipments(tx, references)).values()];
      const bookings = records.flatMap((record) => record.bookings);
      const unchanged = bookings.map((booking) => ({ type: "booking.restated" as const, booking }));
      await write(tx, ...reportRows(records, unchanged, await clock.now(tx)));
      await copySpendToBookings(
        tx,
        bookings.map(({ id }) => id),
      );
    });
  }
}
