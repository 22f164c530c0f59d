import type { Generated } from "kysely";
import type { Instant } from "../domain/time.ts";

export const importStatuses = ["running", "done", "rejected"] as const;

/** What an import has done to the shipments it has reached. */
export interface Tally {
  created: number;
  updated: number;
  unchanged: number;
  casesOpened: number;
}

/** What became of a tracking message's events. */
export interface EventTally {
  attached: number;
  /** In the inbox. */
  waiting: number;
  /** Known already, from this message or an earlier one. */
  repeats: number;
}

export interface Import extends Tally {
  id: string;
  status: (typeof importStatuses)[number];
  fileName: string;
  startedBy: string;
  startedAt: Instant;
  finishedAt: Instant | null;
  rows: number;
  rejectedRows: number;
  shipments: number;
  /** Why it was rejected, for programs and for people. */
  code: string | null;
  reason: string | null;
  /** Set when the file is a tracking message, whose `rows` are its events. */
  tracking?: EventTally & { format: string; messageId: string | null };
}

export interface ImportTables {
  imports: {
    id: string;
    position: Generated<number>;
    status: Import["status"];
    summary: Import;
    /** What the reader found. It can be long, so it is written once and left out of lists. */
    findings: object;
    /** By the database's clock, which the demo and tests do not move. */
    heard_from_at: Generated<Date>;
  };
  import_layouts: { layout: string; remembered: object };
}
