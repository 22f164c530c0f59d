import { isSame } from "../../domain/canonical.ts";
import { systemActorId } from "../../domain/roles.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { invoicesWaitingFor } from "../../store/finance/invoices.ts";
import { markReferencesTried, newReferences } from "../../store/finance/references.ts";
import { readContext } from "../context.ts";
import { workBatch } from "../health/set-aside.ts";
import type { CaseServices } from "../services.ts";
import { commitFiling, planFiling, withInvoices } from "./filing.ts";

const referencesPerTurn = 500;

/** An invoice can come before the carrier's confirmation, which is what brings its reference. */
export async function matchWaitingInvoices(services: CaseServices): Promise<void> {
  await workBatch(services, {
    job: "matching of invoices",
    limit: referencesPerTurn,
    find: (limit) => newReferences(services.db, limit),
    recordOf: ({ key, booking_id }) => `${key} on ${booking_id}`,
    work: (references) => matchTo(services, references),
  });
}

async function matchTo(
  services: CaseServices,
  references: Awaited<ReturnType<typeof newReferences>>,
) {
  await withInvoices(services, async (tx) => {
    const waiting = await invoicesWaitingFor(
      tx,
      references.map(({ key }) => key),
    );
    if (waiting.length > 0) {
      const filing = await planFiling(await readContext(services, tx), waiting, lockShipments);
      const invoices = filing.invoices.filter((invoice, at) => !isSame(invoice, waiting[at]));
      const details = { actorId: systemActorId, type: "invoices.matched" } as const;
      await commitFiling(services, tx, { ...filing, invoices }, details);
    }
    // Last, because whoever holds a shipment's lock may be waiting to write these rows.
    await markReferencesTried(tx, references);
  });
}
