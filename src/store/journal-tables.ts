import type { Generated } from "kysely";
import type { journalVersion } from "../domain/journal.ts";

export interface JournalTables {
  journal: {
    position: Generated<number>;
    stream: string;
    seq: number;
    v: typeof journalVersion;
    at: Date;
    actor_id: string;
    type: string;
    data: object;
    /** Null on entries of the first release. */
    salt: Generated<string | null>;
  };
  unsealed: { position: number };
  leaves: { index: number; position: number; hashes: Buffer };
}
