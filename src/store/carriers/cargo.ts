import type { Cargo } from "../../domain/decision/cargo.ts";
import { compareText } from "../../domain/lists.ts";
import type { Database, Transaction } from "../database.ts";
import type { CarrierTables } from "./tables.ts";

export async function rememberCargo(tx: Transaction, rows: CarrierTables["remembered_cargo"][]) {
  if (rows.length === 0) return;
  await tx
    .insertInto("remembered_cargo")
    // In one order, so that two cases that share subjects never wait for each other.
    .values(rows.toSorted((a, b) => compareText(a.subject, b.subject)))
    .onConflict((clash) =>
      clash.column("subject").doUpdateSet((row) => ({ parts: row.ref("excluded.parts") })),
    )
    .execute();
}

export async function recallCargo(db: Database, subjects: string[]): Promise<Partial<Cargo>> {
  if (subjects.length === 0) return {};
  const query = db.selectFrom("remembered_cargo").select("parts").where("subject", "in", subjects);
  return Object.assign({}, ...(await query.execute()).map(({ parts }) => parts));
}
