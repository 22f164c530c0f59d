import { DateTime } from "luxon";
import type { Booking } from "../booking/booking.ts";
import type { OpenException } from "../case/shipment.ts";
import type { ClaimTerms } from "../claims/contracts.ts";
import type { Assessment } from "../decision/assessment.ts";
import type { Blocked } from "../decision/blocked.ts";
import type { Proposal } from "../decision/proposal.ts";
import type { Situation } from "../decision/situation.ts";
import type { Topic } from "../mail/parties.ts";
import type { MailProgress } from "../mail/progress.ts";
import { hourMs, type Instant, instantAt, plusMs } from "../time.ts";
import type { Stake } from "./stake.ts";

export const stepKinds = [
  "settle_booking",
  "decide_card",
  "read_reply",
  "send_message",
  "ask_about_hold",
  "ask_next_sailing",
  "arrange_delivery",
  "ask_whereabouts",
  "await_answer",
  "chase",
  "record_release",
  "record_eta",
  "pick_up",
  "return_empty",
  "send_dispute",
  "settle_dispute",
  "propose",
  "ask_for_limit",
  "raise_limit",
  "check_quote",
  "get_quotes",
  "await_quotes",
  "accept_delay",
  "record_delivery",
  "await_delivery",
  "await_refund",
  "chase_refund",
  "choose_convention",
  "send_notice",
  "state_claim",
  "send_claim",
  "extend_time_bar",
  "close_claim",
] as const;
export type StepKind = (typeof stepKinds)[number];

/** One thing to do on a case, as a rule gives it. */
export interface Step {
  kind: StepKind;
  /** In the desk's words, such as "Ask the supplier for the packing list". */
  title: string;
  detail?: string;
  /** When the need for it arose. */
  since: Instant;
  dueAt: Instant;
  stake?: Stake;
  /** It is somebody else's turn. */
  isWaiting?: boolean;
  /** What a wait turns into once it is due. */
  whenDue?: Pick<Step, "kind" | "title">;
  /** Goods or people stand still until it is done, so it does not wait for a loss to come near. */
  isPressing?: boolean;
  /** The booking, card, option, reply or message that it is about. */
  subjectId?: string;
  /** The letter that it calls for. With a booking, it is about that recovery leg. */
  letter?: Topic & { customer?: string; bookingId?: string; claimId?: string; disputeId?: string };
  claimId?: string;
  /** The news that ends it: a new ETA, or that these exceptions are over. */
  news?: { clears: Pick<OpenException, "kind" | "bookingId"> | null };
}

/** All that a next step follows from. */
export interface StepInputs extends Situation {
  assessment: Assessment;
  blocked: Blocked | null;
  /** All of the shipment's, from any case. */
  bookings: Booking[];
  readyCards: Proposal[];
  mail: MailProgress;
  claimTerms: ClaimTerms;
  /** The workspace's time zone, in which its weekends fall. */
  deskZone: string;
}

/** Gives its steps, or null where it has nothing to say about this case. */
export type StepRule = (inputs: StepInputs) => Step | Step[] | null;

/** A step that arose then, and is due so many hours later. */
export function dueAfter(since: Instant, hours: number): Pick<Step, "since" | "dueAt"> {
  return { since, dueAt: plusMs(since, hours * hourMs) };
}

/** Work that may take a day or more, and would be due at the weekend, is due at that time on Monday. */
export function dueOnWeekday(since: Instant, hours: number, { deskZone }: StepInputs) {
  const due = dueAfter(since, hours);
  const local = DateTime.fromISO(due.dueAt, { zone: deskZone });
  if (hours < 24 || local.weekday <= 5) return due;
  return { since, dueAt: instantAt(local.plus({ days: 8 - local.weekday }).toMillis()) };
}
