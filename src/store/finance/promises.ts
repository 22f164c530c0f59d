import { sql } from "kysely";
import type { Shipment } from "../../domain/case/shipment.ts";
import { promisesOf } from "../../domain/finance/punctuality.ts";
import type { Transaction } from "../database.ts";
import { insertion } from "./rows.ts";

export async function savePromises(tx: Transaction, shipments: Shipment[]): Promise<void> {
  if (shipments.length === 0) return;
  const references = shipments.map(({ reference }) => reference);
  const rows = shipments.flatMap((shipment) =>
    promisesOf(shipment).map(({ month, lines, daysLate, dueAt }) => ({
      shipment_reference: shipment.reference,
      mode: shipment.mode ?? null,
      carrier: shipment.carrier ?? null,
      origin: shipment.origin ?? null,
      destination: shipment.destination ?? null,
      month,
      lines,
      days_late: daysLate,
      due_at: dueAt,
    })),
  );
  await sql`delete from promises where shipment_reference = any(${references})`.execute(tx);
  if (rows.length > 0) await insertion("promises", rows).execute(tx);
}
