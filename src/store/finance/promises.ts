import type { Shipment } from "../../domain/case/shipment.ts";
import { promisesOf } from "../../domain/finance/punctuality.ts";
import { rowsInto, type Write } from "../write.ts";

/** Replaces those that the shipments had. The deletion cannot see the rows added beside it. */
export function promiseRows(shipments: Shipment[]): Write[] {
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
  const deletion: Write = {
    rows: shipments.map(({ reference }) => ({ reference })),
    statementFor: (json) => `
      delete from promises where shipment_reference = any(
        array(select reference from jsonb_to_recordset(${json}) as (reference text)))`,
  };
  return [deletion, rowsInto("promises", rows)];
}
