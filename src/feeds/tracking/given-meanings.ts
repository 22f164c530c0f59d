import { withoutBlanks } from "../../domain/lists.ts";
import type { CodeKind, TrackingEvent, TrackingFormat } from "../../domain/tracking/event.ts";
import type { CodeMeaning, GivenMeanings, MeaningName } from "../../domain/tracking/feed-code.ts";
import type { ReceivedEvent } from "../../domain/tracking/received-event.ts";
import {
  combined,
  estimate,
  gatedOut,
  outForDelivery,
  raises,
  reached,
  refusedAtDoor,
  releasing,
  returned,
  routine,
} from "./meaning.ts";
import type { Meaning } from "./options.ts";
import { asDestination } from "./places.ts";

const meanings: Record<MeaningName, Meaning> = {
  routine,
  eta: estimate,
  picked_up: reached("picked_up"),
  departed: reached("departed"),
  in_transit: reached("in_transit"),
  arrived: reached("arrived"),
  discharged: reached("discharged"),
  gate_out: gatedOut,
  out_for_delivery: outForDelivery,
  delivered: reached("delivered"),
  empty_returned: reached("empty_returned"),
  delay: raises("delay"),
  rollover: raises("rollover"),
  customs_hold: raises("customs_hold"),
  hold: raises("hold"),
  damage: raises("damage"),
  shortage: raises("shortage"),
  loss: raises("loss"),
  delivery_failed: refusedAtDoor,
  returned,
  cancelled: raises("cancelled"),
  customs_released: releasing("customs_hold"),
  hold_released: releasing("hold"),
};

/** In these formats a status is broad and its reason exact, so the reason decides the exception. */
const decidedByReason: TrackingFormat[] = ["easypost", "aftership", "shippo", "terminal49"];

/**
 * Gives an event the meanings that people have given to its unknown codes, in place of any earlier
 * ones. Its id stays, and with it its shipments and what people have decided about it.
 */
export function withMeanings(stored: ReceivedEvent, known: CodeMeaning[]): ReceivedEvent {
  if (!stored.unknown) return stored;
  const { explained, ...rest } = stored;
  const read = explained ? { ...rest, isReturn: undefined, ...explained.asRead } : rest;
  const by = withoutBlanks({
    status: meaningOf(stored, "status", known),
    reason: meaningOf(stored, "reason", known),
  });
  if (!by.status && !by.reason) return withoutBlanks(read);

  const { milestone, certainty, eta, exception, releases, isReturn } = read;
  const asRead = withoutBlanks({ milestone, certainty, eta, exception, releases, isReturn });
  return withoutBlanks({ ...read, ...interpreted(read, by), explained: { by, asRead } });
}

function meaningOf(event: ReceivedEvent, kind: CodeKind, known: CodeMeaning[]) {
  if (!event.unknown?.includes(kind)) return undefined;
  const code = kind === "status" ? event.code : event.reasonCode;
  const isIt = (it: CodeMeaning) =>
    it.kind === kind &&
    it.code === code &&
    it.source === event.source &&
    it.format === event.format;
  return known.find(isIt)?.meaning ?? undefined;
}

function interpreted(read: TrackingEvent, by: GivenMeanings): Partial<TrackingEvent> {
  const isOverruled = by.reason && decidedByReason.includes(read.format);
  const exception = (!isOverruled && read.exception) || undefined;
  const said: Meaning = { exception, releases: read.releases, isReturn: read.isReturn };

  const status = by.status ? meanings[by.status] : { milestone: read.milestone };
  // A reason that tells of a failed delivery undoes whatever its status is said to mean.
  const reasons = [by.status && exception === "delivery_failed" ? refusedAtDoor : routine, said];
  if (by.reason) reasons.push(meanings[by.reason]);
  const meant = combined(status, reasons);

  const isEta = by.status === "eta" || by.reason === "eta";
  if (!isEta || !read.at) return meant;
  return { ...meant, certainty: "estimated", eta: { time: read.at, place: asDestination(null) } };
}
