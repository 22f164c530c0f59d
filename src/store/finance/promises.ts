import { sql } from "kysely";
import type { Shipment } from "../../domain/case/shipment.ts";
import { promisesOf } from "../../domain/finance/punctuality.ts";
import type { Transaction } from "../database.ts";
import { rowsInto, type Write } from "../write.ts";

export async function forgetPromises(tx: Transaction, shipments: Shipment[]): Promise<void> {
  if (shipments.length === 0) return;
  const references = shipments.map(({ reference }) => reference);
  await sql`delete from promises where shipment_reference = any(${references})`.execute(tx);
}

export function promiseRows(shipments: Shipment[]): Write {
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
  return rowsInto("promises", rows);
}
