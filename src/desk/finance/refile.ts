import type { Booking } from "../../domain/booking/booking.ts";
import { isWithdrawn } from "../../domain/booking/withdrawal.ts";
import { isSame } from "../../domain/canonical.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import { describeInvoice, unfiled, withoutBill } from "../../domain/finance/invoice.ts";
import { referenceKeysOf } from "../../domain/finance/references.ts";
import { found } from "../../domain/refusal.ts";
import type { Actor } from "../../domain/roles.ts";
import type { Transaction } from "../../store/database.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { invoicesCiting } from "../../store/finance/invoices.ts";
import { forgetReferences } from "../../store/finance/references.ts";
import { commit } from "../commit.ts";
import { bookingIn, type LockedShipment, readContext } from "../context.ts";
import type { CaseServices } from "../services.ts";
import { commitFiling, lockShipmentsOf, planFiling, withInvoices } from "./filing.ts";

/**
 * Like `withBooking`, for a change that may take a reference off the booking. The invoices that
 * cite that reference were never this booking's, so they are matched afresh.
 */
export function withReferences(
  services: CaseServices,
  actor: Actor,
  id: string,
  change: (booking: Booking, locked: LockedShipment) => Promise<Booking>,
): Promise<Booking> {
  return withInvoices(services, async (tx) => {
    const locked = await lockShipmentOf(services, tx, id);
    const before = bookingIn(locked, id);
    const after = await change(before, locked);

    const kept = isWithdrawn(after) ? [] : referenceKeysOf(after);
    const dropped = referenceKeysOf(before).filter((key) => !kept.includes(key));
    const citing = await invoicesCiting(tx, id, dropped);
    const strays = citing.filter(({ bookingId }) => bookingId === id);
    if (strays.length > 0) {
      const booking = strays.reduce(withoutBill, after);
      const evidence = strays.map((invoice) =>
        statedEvidence(
          "system",
          id,
          `Took off ${describeInvoice(invoice)}, which cites the wrong reference.`,
        ),
      );
      const changes = [{ type: "booking.invoice_unmatched" as const, booking, evidence }];
      await commit(await lockShipmentOf(services, tx, id), actor.id, changes);
    }
    await forgetReferences(tx, id, dropped);

    const filing = await planFiling(locked, citing.map(unfiled), lockShipments);
    const invoices = filing.invoices.filter((invoice, at) => !isSame(invoice, citing[at]));
    await commitFiling(
      services,
      tx,
      { ...filing, invoices },
      { actorId: actor.id, type: "invoices.matched" },
    );
    return after;
  });
}

async function lockShipmentOf(
  services: CaseServices,
  tx: Transaction,
  bookingId: string,
): Promise<LockedShipment> {
  const [record] = (await lockShipmentsOf(tx, [bookingId])).values();
  return { ...(await readContext(services, tx)), record: found(record, "booking", bookingId) };
}
