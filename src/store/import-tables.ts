import type { Generated } from "kysely";
import type { Facts } from "../domain/facts/statement.ts";
import type { Actor } from "../domain/roles.ts";
import type { Instant } from "../domain/time.ts";

export const importStatuses = ["running", "done", "rejected"] as const;

/** What an import has done to the shipments it has reached. */
export interface Tally extends CaseTally {
  created: number;
  updated: number;
  unchanged: number;
}

export interface CaseTally {
  casesOpened: number;
  casesWorsened: number;
  casesClosed: number;
}

/** What became of a tracking message's events. */
export interface EventTally {
  attached: number;
  /** In the inbox. */
  waiting: number;
  /** Known already, from this message or an earlier one. */
  repeats: number;
}

/** Where a sheet comes from, with the columns and the file name that it came under this time. */
export interface Feed {
  id: string;
  name: string;
  layout: string;
  headers: string[];
  fileSeries: string;
  /** The workbook's tab. */
  sheet?: string;
  /** Its sheet has no units or promises, and only updates the shipments that it names. */
  isUpdateOnly?: true;
}

export interface Undone {
  by: Actor;
  at: Instant;
  reason: string;
  kept: Kept[];
}

/** A shipment that stays as an undone import left it. */
export interface Kept {
  reference: string;
  bookingId: string;
  message: string;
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
  /** Set for a sheet. */
  feed?: Feed;
  /** Of what was read from the file. An import that has none cannot be undone. */
  fingerprint?: string;
  undone?: Undone;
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
  import_chunks: {
    position: Generated<number>;
    import_id: string;
    shipment_references: string[];
    said: Record<string, Facts>;
  };
  import_layouts: { layout: string; remembered: object };
}
