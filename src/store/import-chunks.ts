import { sql } from "kysely";
import type { Facts } from "../domain/facts/statement.ts";
import type { LaterImport } from "../domain/facts/undo.ts";
import { groupBy } from "../domain/lists.ts";
import type { Instant } from "../domain/time.ts";
import { type Database, jsonb, type Transaction } from "./database.ts";

// The journal has only what an import changed. Undoing an earlier one also needs what it repeated.

export interface Chunk {
  references: string[];
  /** By reference. A shipment that the import added is left out, as all of it was news. */
  said: Record<string, Facts>;
}

export async function addChunk(tx: Transaction, importId: string, { references, said }: Chunk) {
  await tx
    .insertInto("import_chunks")
    .values({ import_id: importId, shipment_references: references, said: jsonb(said) })
    .execute();
}

export function chunksOf(db: Database, importId: string) {
  return db
    .selectFrom("import_chunks")
    .select(["position", "shipment_references as references"])
    .where("import_id", "=", importId)
    .orderBy("position")
    .execute();
}

export async function removeChunk(tx: Transaction, position: number): Promise<void> {
  await tx.deleteFrom("import_chunks").where("position", "=", position).execute();
}

function listsAny(references: string[]) {
  return sql`shipment_references && ${references}::text[]`;
}

/** Those of these shipments that an import listed. */
export async function listedBy(db: Database, importId: string, references: string[]) {
  const { rows } = await sql<{ reference: string }>`
    select reference from import_chunks, unnest(shipment_references) as reference
    where import_id = ${importId} and ${listsAny(references)} and reference = any(${references})
  `.execute(db);
  return new Set(rows.map(({ reference }) => reference));
}

/** By reference: what the feed's imports have said of each shipment since this chunk, oldest first. */
export async function saidSince(
  db: Database,
  feedId: string,
  position: number,
  references: string[],
) {
  const { rows } = await sql<LaterImport & { reference: string }>`
    select reference, import_id as "importId", said -> reference as said
    from import_chunks join imports on imports.id = import_id,
      unnest(shipment_references) as reference
    where summary #>> '{feed,id}' = ${feedId} and import_chunks.position > ${position}
      and ${listsAny(references)} and reference = any(${references}) and said ? reference
    order by import_chunks.position
  `.execute(db);
  return groupBy(rows, ({ reference }) => reference);
}

export async function pruneChunks(tx: Transaction, feedId: string, startedBefore: Instant) {
  await sql`
    delete from import_chunks using imports
    where imports.id = import_id and summary #>> '{feed,id}' = ${feedId}
      and summary ->> 'startedAt' < ${startedBefore}
  `.execute(tx);
}
