import type { Kysely, Transaction as KyselyTransaction } from "kysely";
import type { JournalTables } from "./journal.ts";

export type Tables = JournalTables;

export type Database = Kysely<Tables>;
export type Transaction = KyselyTransaction<Tables>;
