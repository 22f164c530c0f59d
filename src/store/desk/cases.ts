import { sql } from "kysely";
import type { Case } from "../../domain/case/case.ts";
import type { Option } from "../../domain/decision/option.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import type { Database, Transaction } from "../database.ts";
import { saveRows } from "./save-rows.ts";

export function saveCases(tx: Transaction, cases: Case[]) {
  const rows = cases.map((record) => ({ record }));
  return saveRows(tx, "cases", rows, "id");
}

export function saveOptions(tx: Transaction, options: Option[]) {
  const rows = options.map((record) => ({ record }));
  return saveRows(tx, "options", rows);
}

export function saveProposals(tx: Transaction, proposals: Proposal[]) {
  const rows = proposals.map((record) => ({ record }));
  return saveRows(tx, "proposals", rows, "id");
}

export async function takeCaseNumbers(tx: Transaction, count: number): Promise<number[]> {
  if (count === 0) return [];
  const { rows } = await sql<{ number: number }>`
    select nextval('case_numbers') as number from generate_series(1, ${count}::integer)
  `.execute(tx);
  return rows.map(({ number }) => number);
}

export async function startCaseNumbersAt(db: Database, number: number): Promise<void> {
  await sql`select setval('case_numbers', ${number}, false)`.execute(db);
}

/** Oldest first. */
export async function proposalsOn(db: Database, caseIds: string[]): Promise<Proposal[]> {
  const rows = await db
    .selectFrom("proposals")
    .select("record")
    .where(sql<boolean>`case_id = any(${caseIds})`)
    .orderBy("position")
    .execute();
  return rows.map(({ record }) => record);
}

export async function findProposal(db: Database, id: string): Promise<Proposal | undefined> {
  const query = db.selectFrom("proposals").select("record").where("id", "=", id);
  return (await query.executeTakeFirst())?.record;
}
