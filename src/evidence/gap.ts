import type { Booking } from "../domain/booking/booking.ts";
import { withCancellation } from "../domain/booking/cancellation.ts";
import { markPresumedSent } from "../domain/booking/dispatch.ts";
import type { Order } from "../domain/booking/order.ts";
import type { JournalEntry } from "../domain/journal.ts";
import type { Actor } from "../domain/roles.ts";
import { type Instant, minuteMs, msBetween } from "../domain/time.ts";
import type { Checkpoint } from "./log/checkpoint.ts";

// A gap is history that the database once held and has lost. Whatever was sent in it, the carrier
// still has.

export const gapCauses = ["behind", "rewritten", "replaced", "restored", "send_lost"] as const;

export const gapWording: Record<GapFound["cause"], string> = {
  behind: "The database was behind the last signed checkpoint.",
  rewritten: "The database's history differed from the last signed checkpoint.",
  replaced: "The database was not the one that the last signed checkpoint describes.",
  send_lost: "The database lost its record of a request that had been sent to a carrier.",
  restored:
    "The workspace was restored from a backup. " +
    "A booking made after that backup exists at the carrier, and not here.",
};

/** What a `gap.found` entry holds. */
export interface GapFound {
  cause: (typeof gapCauses)[number];
  /** What the database contradicted. A restore on a new machine has none. */
  checkpoint: Checkpoint | null;
  /** After a restore: what happened later than this is lost. */
  backupTakenAt?: Instant;
  /** Orders that were `authorized`, and became `unknown`. */
  doubted: { id: string; caseId: string; provider: string; wireReference: string }[];
  /** Cards that were open, and the reference that each would have gone out under. */
  undecided: GapFound["doubted"];
}

/** What a `gap.reconciled` entry holds. */
export interface GapReconciled {
  /** The `seq` of the entry that found it. */
  gap: number;
  by: Actor;
  account: string;
}

export interface Gap extends GapFound {
  id: number;
  foundAt: Instant;
  reconciled: { by: Actor; account: string; at: Instant } | null;
}

export function gapsIn(entries: JournalEntry[]): Gap[] {
  const ofType = <Data extends object>(type: string) =>
    entries.filter((entry) => entry.type === type) as JournalEntry<Data>[];
  const reconciliations = ofType<GapReconciled>("gap.reconciled");

  return ofType<GapFound>("gap.found").map(({ seq, at, data }) => {
    const ending = reconciliations.find((each) => each.data.gap === seq);
    const reconciled = ending && {
      by: ending.data.by,
      account: ending.data.account,
      at: ending.at,
    };
    return { ...data, id: seq, foundAt: at, reconciled: reconciled ?? null };
  });
}

/**
 * How many case numbers to pass over, since people and carriers have seen those that were lost.
 * Each took a journal entry, which a checkpoint counts. Where none survives, only the time is known.
 */
export function caseNumbersLostAtMost(
  { checkpoint, backupTakenAt }: Partial<Pick<GapFound, "checkpoint" | "backupTakenAt">>,
  entriesKept: number,
  now: Instant,
): number {
  const margin = 1000;
  const entriesLost = Math.max(0, (checkpoint?.size ?? 0) - entriesKept);
  const minutesLost = Math.max(0, Math.ceil(msBetween(backupTakenAt ?? now, now) / minuteMs));
  return margin + entriesLost + minutesLost;
}

/** The booking after a gap, and which of its orders that put in doubt. Null if none. */
export function afterGap(
  booking: Booking,
  now: Instant,
): { booking: Booking; order: Order } | null {
  if (booking.status === "authorized") {
    const order = markPresumedSent(booking, "history_lost", now);
    return { booking: order, order };
  }
  const waiting = booking.cancellations.find(({ status }) => status === "authorized");
  if (!waiting) return null;
  const order = markPresumedSent(waiting, "history_lost", now);
  return { booking: withCancellation(booking, order, now), order };
}
