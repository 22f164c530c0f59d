import { sql } from "kysely";
import type { Shipment } from "../../domain/case/shipment.ts";
import type { FactChange } from "../../domain/facts/statement.ts";
import { streams } from "../../domain/journal.ts";
import type { Database } from "../database.ts";

// The working tables against the journal. Each comparison is one statement, and so one snapshot:
// a change that commits meanwhile is seen on both sides or on neither.

const onItsCase = sql`'case:' || row.case_id`;

/** Each record's table, by the member under which an entry carries that record. */
const recordTables = {
  case: {
    table: "cases",
    key: "id",
    stream: sql`'case:' || row.id`,
    record: sql`row.record #- '{risk,exposures}'`,
  },
  option: { table: "options", key: "id", stream: onItsCase, record: sql`row.record` },
  proposal: { table: "proposals", key: "id", stream: onItsCase, record: sql`row.record` },
  booking: { table: "bookings", key: "id", stream: onItsCase, record: sql`row.record` },
  policy: {
    table: "policies",
    key: "version",
    stream: sql`${streams.policy}`,
    record: sql`row.record`,
  },
  user: {
    table: "users",
    key: "id",
    stream: sql`${streams.access}`,
    record: sql`jsonb_build_object('id', row.id, 'email', row.email, 'name', row.name,
                                   'role', row.role, 'disabled', row.disabled)`,
  },
};

export type RecordKind = keyof typeof recordTables;
export type RecordKey = string | number;
export const recordKinds = Object.keys(recordTables) as RecordKind[];

const batchSize = 1000;
const shipmentsPerBatch = 200;

/** Reads the rows after a key, and says whether each matches the last entry that carried it. */
export async function compareRecords(db: Database, kind: RecordKind, after: RecordKey | undefined) {
  const { table, key, stream, record } = recordTables[kind];
  // A case's units at risk follow from its shipment, and are worked out again whenever they are used.
  const whole = sql`(data -> ${sql.lit(kind)})`;
  const carried =
    kind === "case" ? sql`${whole} #- '{risk,exposures}' #- '{risk,firstPromise}'` : whole;
  const { rows } = await sql<{ key: RecordKey; agrees: boolean | null }>`
    select row.${sql.id(key)} as key, (
      select ${carried} = ${record}
      from journal
      where stream = (${stream}) collate "default"
        and data -> ${sql.lit(kind)} ->> ${sql.lit(key)} = row.${sql.id(key)}::text
      order by seq desc limit 1
    ) as agrees
    from ${sql.id(table)} as row
    ${after === undefined ? sql`` : sql`where row.${sql.id(key)} > ${after}`}
    order by row.${sql.id(key)} limit ${batchSize}
  `.execute(db);
  return rows;
}

/** The shipments that come after a reference, each with its facts, in one snapshot. */
export async function shipmentsWithFacts(db: Database, after: string | undefined) {
  const { rows } = await sql<{ reference: string; shipment: Shipment; changes: FactChange[] }>`
    select reference, record as shipment,
      (select coalesce(json_agg(data -> 'facts' order by seq), '[]') from journal
       where stream = (${streams.shipment("")} || reference) collate "default"
         and data ? 'facts') as changes
    from shipments where v > 1 ${after === undefined ? sql`` : sql`and reference > ${after}`}
    order by reference limit ${shipmentsPerBatch}
  `.execute(db);
  return rows;
}

/** The records that these entries carry and that have no row. */
export async function recordsWithNoRow(db: Database, kind: RecordKind, entries: object[]) {
  const { table, key } = recordTables[kind];
  const carriers = entries as Partial<Record<RecordKind, Record<string, RecordKey> | null>>[];
  const keys = [...new Set(carriers.flatMap((data) => data[kind]?.[key] ?? []))];
  if (keys.length === 0) return [];

  const { rows } = await sql<{ key: RecordKey }>`
    select ${sql.id(key)} as key from ${sql.id(table)} where ${sql.id(key)} = any(${keys})
  `.execute(db);
  const present = new Set(rows.map((row) => row.key));
  return keys.filter((each) => !present.has(each));
}

/** Entries that are neither sealed nor waiting to be, which no use case can write. */
export async function strayEntries(db: Database, limit: number) {
  const { rows } = await sql<{ stream: string; seq: number }>`
    select stream, seq from journal
    where not exists (select from leaves where position = journal.position)
      and not exists (select from unsealed where position = journal.position)
    limit ${limit}
  `.execute(db);
  return rows;
}
