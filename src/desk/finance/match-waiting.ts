import { isSame } from "../../domain/canonical.ts";
import { systemActorId } from "../../domain/roles.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { invoicesWaitingFor } from "../../store/finance/invoices.ts";
import { markReferencesTried, newReferences } from "../../store/finance/references.ts";
import type { Desk } from "../desk.ts";
import { workBatch } from "../health/set-aside.ts";
import { momentOn } from "../open-file.ts";
import { commitFiling, planFiling, withInvoices } from "./filing.ts";

const referencesPerTurn = 500;

/** An invoice can come before the carrier's confirmation, which is what brings its reference. */
export async function matchWaitingInvoices(desk: Desk): Promise<void> {
  await workBatch(desk, {
    job: "matching of invoices",
    limit: referencesPerTurn,
    find: (limit) => newReferences(desk.db, limit),
    recordOf: ({ key, booking_id }) => `${key} on ${booking_id}`,
    work: (references) => matchTo(desk, references),
  });
}

async function matchTo(desk: Desk, references: Awaited<ReturnType<typeof newReferences>>) {
  await withInvoices(desk, async (tx) => {
    const waiting = await invoicesWaitingFor(
      tx,
      references.map(({ key }) => key),
    );
    if (waiting.length > 0) {
      const filing = await planFiling(await momentOn(desk, tx), waiting, lockFiles);
      const invoices = filing.invoices.filter((invoice, at) => !isSame(invoice, waiting[at]));
      const occasion = { actorId: systemActorId, type: "invoices.matched" } as const;
      await commitFiling(desk, tx, { ...filing, invoices }, occasion);
    }
    // Last, because whoever holds a shipment's lock may be waiting to write these rows.
    await markReferencesTried(tx, references);
  });
}
