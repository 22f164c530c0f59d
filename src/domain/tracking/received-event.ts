import { canonicalJson, sha256Hex } from "../canonical.ts";
import { withoutBlanks } from "../lists.ts";
import type { Actor } from "../roles.ts";
import { endOf, type Instant, type StatedTime, startOf } from "../time.ts";
import type { TrackingEvent } from "./event.ts";
import type { GivenMeanings } from "./feed-code.ts";
import type { TrackingMessage } from "./message.ts";

/** All but `attached` are in the inbox. `test` is what its sender marked as test traffic. */
export const eventStatuses = ["attached", "unmatched", "ambiguous", "test", "dismissed"] as const;
export type EventStatus = (typeof eventStatuses)[number];

/** A person assigned or dismissed it, so no rule moves it again. */
export interface InboxDecision {
  by: Actor;
  at: Instant;
  reason: string | null;
}

/** An event as it first reached us. */
export interface ReceivedEvent extends TrackingEvent {
  id: string;
  /** The name under which its ETAs are shown. */
  source: string;
  message: Pick<TrackingMessage, "id" | "sha256">;
  receivedAt: Instant;
  /** The meanings that people gave to its unknown codes, and what it said without them. */
  explained?: { by: GivenMeanings; asRead: Pick<TrackingEvent, Explainable> };
}

type Explainable = "milestone" | "certainty" | "eta" | "exception" | "releases" | "isReturn";

export function receivedIn(message: TrackingMessage, event: TrackingEvent): ReceivedEvent {
  const namesItself = event.sender !== event.format;
  // The spread comes last: Node adds properties after one ten times more slowly.
  return {
    id: idOf(event),
    source: asLabel(namesItself ? event.sender : (message.sender ?? event.format)),
    message: { id: message.id, sha256: message.sha256 },
    receivedAt: message.receivedAt,
    ...event,
  };
}

/** An event's id is a hash of its content, so a scan is one event however many messages repeat it. */
function idOf(event: TrackingEvent): string {
  const { eta, exception, voyage, senderEventId, certainty, at } = event;
  const isPlainFact =
    certainty === "actual" && at && !(eta || exception || voyage || senderEventId);
  const stated = event.unknown ? withoutBlanks({ ...event, unknown: undefined }) : event;
  const content = isPlainFact ? { ...stated, assertedAt: null } : stated;
  return `evt_${sha256Hex(canonicalJson(content)).slice(0, 24)}`;
}

/** Cuts outside text down to a short name, so that it cannot carry a sentence. */
export function asLabel(text: string): string {
  return text
    .replace(/[^\p{L}\p{N}./_-]+/gu, " ")
    .slice(0, 35)
    .toWellFormed()
    .trim();
}

/** When it happened. An estimate happens when it is made. */
export function happenedAt(event: TrackingEvent): StatedTime | null {
  return (event.certainty === "actual" ? event.at : null) ?? event.assertedAt;
}

/** When its sender knew it. */
export function saidAt(event: TrackingEvent): StatedTime | null {
  return event.assertedAt ?? happenedAt(event);
}

/** A sort key for a time, which puts a missing time first. */
export function orderOf(time: StatedTime | null | undefined, zone: string): string {
  return time ? startOf(time, zone) : "";
}

/** The zone in which any clock time comes latest. */
const westernmost = "UTC-12";

/**
 * The latest that a sender can have known something, to set against what people here have said.
 * Its clock may be in any zone, and a doubt must not bury a warning.
 */
export function knownBy(time: StatedTime | null, { receivedAt }: ReceivedEvent): Instant {
  const latest = time ? endOf(time, westernmost) : receivedAt;
  return latest < receivedAt ? latest : receivedAt;
}
