import type { ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { promisesOf } from "../../domain/finance/punctuality.ts";
import { rowsInto, type Write } from "../write.ts";

/** Replaces the rows that these shipments had. The deletion cannot see the rows added beside it. */
export function promiseRows(records: ShipmentRecord[]): Write[] {
  const rows = records.flatMap((record) =>
    promisesOf(record).map(({ month, mode, carrier, lines, daysLate, dueAt }) => ({
      shipment_reference: record.shipment.reference,
      mode,
      carrier,
      origin: record.shipment.origin ?? null,
      destination: record.shipment.destination ?? null,
      month,
      lines,
      days_late: daysLate,
      due_at: dueAt,
    })),
  );
  const deletion: Write = {
    rows: records.map(({ shipment }) => ({ reference: shipment.reference })),
    statementFor: (json) => `
      delete from promises where shipment_reference = any(
        array(select reference from jsonb_to_recordset(${json}) as (reference text)))`,
  };
  return [deletion, rowsInto("promises", rows)];
}
