import type {
  Answer,
  CarrierBooking,
  Confirmation,
  Reply,
} from "../../domain/booking/connector.ts";
import type { Instant } from "../../domain/time.ts";

/** One call. The carrier acted at some moment between these two, and we cannot know which. */
export interface Timed<Heard> {
  startedAt: Instant;
  endedAt: Instant;
  heard: Heard;
}

export type Attempt = Timed<Reply<Confirmation>>;
export type Look = Timed<Answer<CarrierBooking>>;

/** Everything that was sent and asked under one reference, in the order that it was answered. */
export interface Probe {
  reference: string;
  notAfter: Instant;
  attempts: Attempt[];
  looks: Look[];
}

export interface Trial {
  /** A request whose deadline has already passed. */
  overdue: Probe;
  /** An ordinary request, repeated where the connector deduplicates. */
  timely: Probe;
  /** A look-up of a reference that was never sent. Null where the connector cannot be asked. */
  stranger: Look | null;
}

export function isAccepted({ heard }: Attempt): boolean {
  return heard.kind === "done" || heard.kind === "acknowledged";
}

/** What a look-up lists that is, or may become, a booking. */
export function liveIn({ heard }: Look): CarrierBooking[] {
  const records = heard.kind === "answered" ? heard.records : [];
  return records.filter(({ status }) => status === "booked" || status === "pending");
}

export function isAnswered({ heard }: Look): boolean {
  return heard.kind === "answered";
}

/** The carrier's own references for what a probe made, from replies and look-ups alike. */
export function bookingsMadeBy({ attempts, looks }: Probe): string[] {
  const replied = attempts.flatMap(({ heard }) => (heard.kind === "done" ? [heard.effect] : []));
  const references = [...replied, ...looks.flatMap(liveIn)].map((it) => it.bookingReference);
  return [...new Set(references)].filter((reference) => reference !== null);
}
