import { counted } from "../domain/text.ts";
import type { StatedTime } from "../domain/time.ts";
import { placeLabel, type TrackingEvent, type TrackingFormat } from "../domain/tracking/event.ts";
import { mostSerious } from "../feeds/tracking/meaning.ts";
import type { TrackingReading } from "../feeds/tracking/read-tracking.ts";
import { faultLines } from "./reading-report.ts";
import { aligned } from "./terminal.ts";

/**
 * One event for each status entry. A summary shows on the last entry of its shipment, and is
 * listed apart only where there is no such entry.
 */
function foldSummaries(events: TrackingEvent[]) {
  const keyOf = ({ references }: TrackingEvent) => JSON.stringify(references);
  const entries: TrackingEvent[] = [];
  const summaries: TrackingEvent[] = [];
  const lastEntries = new Map<string, TrackingEvent>();

  for (const event of events) {
    const last = lastEntries.get(keyOf(event));
    if (event.role === "entry") {
      const entry = { ...event };
      entries.push(entry);
      lastEntries.set(keyOf(event), entry);
    } else if (last) {
      last.eta = event.eta ?? last.eta;
      last.exception = mostSerious([last.exception, event.exception]);
    } else {
      summaries.push(event);
    }
  }
  return { entries, summaries };
}

function printed(event: TrackingEvent) {
  return {
    references: event.references,
    code: event.code,
    at: event.at?.iso ?? null,
    eta: event.eta?.time.iso ?? null,
    exception: event.exception,
    place: placeLabel(event.place),
    text: event.text?.untrusted ?? null,
  };
}

/** What `scx inspect --json` prints. */
export function trackingJson({ format, events, warnings }: TrackingReading) {
  const { entries, summaries } = foldSummaries(events);
  const apart = summaries.length > 0 ? { summaries: summaries.map(printed) } : {};
  return { format, events: entries.map(printed), ...apart, warnings };
}

const formatNames: Record<TrackingFormat, string> = {
  "x12-214": "X12 214",
  "x12-315": "X12 315",
  iftsta: "EDIFACT IFTSTA",
  dcsa: "DCSA Track & Trace 2.2",
  easypost: "EasyPost",
  aftership: "AfterShip",
  shippo: "Shippo",
  terminal49: "Terminal49",
};

const eventsShownMax = 40;

export function trackingLines({ format, events, warnings }: TrackingReading): string[] {
  const { entries } = foldSummaries(events);
  const troubled = entries.filter(({ exception }) => exception !== null);
  const shown = events.slice(0, eventsShownMax);
  const unshown = events.length - shown.length;
  const heading = ["Reference", "When", "Code", "Means", "Place", "ETA"];
  const trouble =
    troubled.length > 0 ? `, ${troubled.length.toLocaleString("en")} with an exception` : "";
  return [
    `${formatNames[format]}: ${counted(entries.length, "event")}${trouble}`,
    ...(shown.length > 0 ? aligned([heading, ...shown.map(rowOf)]) : []),
    ...(unshown > 0 ? [`  and ${unshown.toLocaleString("en")} more, which --json lists`] : []),
    ...faultLines({ rejected: [], warnings }),
  ];
}

function rowOf(event: TrackingEvent): string[] {
  const { references, eta } = event;
  const reference = references.find(({ type }) => type === "shipment") ?? references[0];
  return [
    reference?.value ?? "",
    event.role === "summary" ? "(as things stand)" : shortTime(event.at),
    codesOf(event),
    meaningOf(event),
    placeLabel(event.place) ?? "",
    eta ? [shortTime(eta.time), placeLabel(eta.place)].filter(Boolean).join(" at ") : "",
  ];
}

/** AfterShip's reason repeats its status. */
function codesOf({ code, reasonCode }: TrackingEvent): string {
  if (reasonCode === null) return code;
  return reasonCode.startsWith(`${code}_`) ? reasonCode : `${code}/${reasonCode}`;
}

function meaningOf({ milestone, certainty, exception, releases }: TrackingEvent): string {
  const phrases = [
    milestone === "notice" ? null : milestone,
    exception?.toUpperCase(),
    releases.length > 0 && milestone === "notice" ? `ends ${releases.join(" and ")}` : null,
    certainty === "actual" ? null : certainty,
  ];
  return phrases.filter(Boolean).join(", ").replaceAll("_", " ");
}

function shortTime(time: StatedTime | null): string {
  if (!time) return "";
  const zone = time.zone === "Z" ? "UTC" : time.zone;
  return [time.iso.slice(0, 10), time.iso.slice(11, 16), zone].filter(Boolean).join(" ");
}
