import type { Shipment } from "../../domain/case/shipment.ts";
import { compareText, groupBy } from "../../domain/lists.ts";
import { found } from "../../domain/refusal.ts";
import { type Actor, may } from "../../domain/roles.ts";
import { readsLikeInstruction } from "../../domain/text.ts";
import { destinationEtas } from "../../domain/tracking/etas.ts";
import { placeLabel } from "../../domain/tracking/event.ts";
import {
  byPiece,
  type HistoryEntry,
  historyOf,
  withScansJoined,
} from "../../domain/tracking/history.ts";
import { keysOf } from "../../domain/tracking/identifiers.ts";
import { matcherFor } from "../../domain/tracking/match.ts";
import type { MessageStatus } from "../../domain/tracking/message.ts";
import type { EventStatus, ReceivedEvent } from "../../domain/tracking/received-event.ts";
import { rolloversIn } from "../../domain/tracking/rollovers.ts";
import { readShipmentRecords } from "../../store/desk/shipment-records.ts";
import { type PageRequest, wholeList } from "../../store/page.ts";
import { eventsOn, findPlacements, pageOfThreads } from "../../store/tracking/events.ts";
import { referencesWithKeys } from "../../store/tracking/keys.ts";
import { findMessageWithBody, latestMessages } from "../../store/tracking/messages.ts";
import { requestsOn } from "../../store/tracking/requests.ts";
import { readShipmentContext } from "../context.ts";
import type { CaseServices, Services } from "../services.ts";
import { allowedAmong } from "../views/allowed.ts";

export const eventActions = ["assign", "dismiss"] as const;

const waiting: EventStatus[] = ["unmatched", "ambiguous", "test"];
/** The lists stop where nobody would read on. */
const listedMax = { events: 500, candidates: 20, messages: 100 };

/** Events that have no shipment, in threads of those that name the same identifiers. */
export async function listInbox(
  services: Pick<Services, "db" | "timeZone">,
  actor: Actor,
  filter: PageRequest & { dismissed?: boolean },
) {
  const page = await pageOfThreads(services.db, filter.dismissed ? ["dismissed"] : waiting, filter);
  const placements = await findPlacements(
    services.db,
    page.items.flatMap((row) => row.event_ids),
  );
  const byId = new Map(placements.map((placement) => [placement.event.id, placement]));
  const keys = keysOf(placements.flatMap(({ event }) => event.references));
  const records = await readShipmentRecords(
    services.db,
    await referencesWithKeys(services.db, keys),
  );
  const match = matcherFor(records.values());

  const mayDecide = may(actor.role, "decide");
  const items = page.items.flatMap(({ status, size, event_ids: eventIds }) => {
    const thread = eventIds.flatMap((id) => byId.get(id) ?? []);
    const [newest] = thread;
    if (!newest) return [];
    const candidates = match(newest.event).targets.slice(0, listedMax.candidates);
    return {
      status,
      size,
      eventIds,
      references: newest.event.references,
      receivedAt: newest.event.receivedAt,
      decision: newest.decision,
      events: worthShowing(
        historyOf(
          thread.map(({ event }) => event),
          services.timeZone,
        ),
      )
        .sort(newestFirst)
        .map(({ event }) => eventView(event)),
      candidates: candidates.map((target) => ({
        ...target,
        destination: records.get(target.reference)?.shipment.destination ?? null,
      })),
      allowed: allowedAmong({ assign: mayDecide, dismiss: mayDecide && status !== "dismissed" }),
    };
  });
  return { ...page, items };
}

/** A shipment's events, its recovery legs' among them, and what each source says of its ETA. */
export async function viewTracking(
  services: CaseServices & Pick<Services, "tracking">,
  actor: Actor,
  reference: string,
) {
  const { shipment } = (await readShipmentContext(services, { kind: "shipment", id: reference }))
    .record;
  const attached = (await eventsOn(services.db, [reference])).get(reference) ?? [];
  const entries = [...groupBy(attached, ({ bookingId }) => bookingId)].flatMap(
    ([bookingId, links]) =>
      journeyView(
        links.map(({ event }) => event),
        shipment,
        bookingId,
      ),
  );

  const trackers = services.tracking?.trackers?.map(({ name }) => name) ?? [];
  const requests = (await requestsOn(services.db, [reference])).get(reference) ?? [];

  return {
    requests: requests.filter(({ tracker }) => trackers.includes(tracker)),
    vessel: shipment.vessel ?? null,
    voyage: shipment.voyage ?? null,
    destination: shipment.destination ?? null,
    timeZone: shipment.timeZone,
    sources: shipment.etaClaims
      .filter((claim, _, all) => all.findLast(({ source }) => source === claim.source) === claim)
      .reverse(),
    sourcesDisagree: shipment.sourcesDisagree,
    legs: shipment.legs,
    total: entries.length,
    events: entries
      .sort(newestFirst)
      .slice(0, listedMax.events)
      .map(({ view }) => view),
    allowed: allowedAmong({ dismiss: may(actor.role, "decide") }),
  };
}

function journeyView(events: ReceivedEvent[], shipment: Shipment, bookingId: string | null) {
  const zone = shipment.timeZone;
  const history = historyOf(events, zone);
  const pieces = byPiece(history, bookingId ? [] : shipment.identifiers);
  const idsOf = (find: (piece: HistoryEntry[]) => HistoryEntry[]) =>
    new Set(pieces.flatMap(find).map(({ event }) => event.id));
  const counting = idsOf((piece) => destinationEtas(piece, shipment));
  const rolled = idsOf((piece) => rolloversIn(piece, zone));

  return worthShowing(history).map((entry) => {
    const { id } = entry.event;
    const judged = { bookingId, etaCounts: counting.has(id), showsRollover: rolled.has(id) };
    return { ...entry, view: { ...eventView(entry.event), ...judged } };
  });
}

/** A summary comes with every message, and is shown only when it says something new. */
function worthShowing(history: HistoryEntry[]): HistoryEntry[] {
  const scanOf = ({ event: { source, references, code, exception, at } }: HistoryEntry) =>
    [source, ...keysOf(references), code, exception, at?.iso].join();
  const scans = new Set(history.filter(({ event }) => event.role === "entry").map(scanOf));
  const lastSaid = new Map<string, string>();
  return withScansJoined(history).filter((entry) => {
    const { event } = entry;
    if (event.role === "entry") return true;
    if (!event.eta && event.releases.length === 0 && scans.has(scanOf(entry))) return false;
    const subject = [event.source, ...keysOf(event.references)].join();
    const gist = [event.code, event.exception, event.releases, event.eta?.time.iso].join();
    const isNew = lastSaid.get(subject) !== gist;
    lastSaid.set(subject, gist);
    return isNew;
  });
}

function newestFirst(a: HistoryEntry, b: HistoryEntry): number {
  return compareText(b.happened, a.happened) || compareText(b.event.role, a.event.role);
}

function eventView(event: ReceivedEvent) {
  const { eta, text, voyage } = event;
  return {
    ...event,
    place: placeLabel(event.place),
    eta: eta?.time ?? null,
    etaPlace: placeLabel(eta?.place ?? null),
    vessel: voyage?.vessel ?? null,
    voyage: voyage?.number ?? null,
    text: text?.untrusted ?? null,
    flagged: text !== null && readsLikeInstruction(text),
    messageId: event.message.id,
  };
}

/** Newest first. */
export async function listMessages(
  services: Pick<Services, "db">,
  actor: Actor,
  status?: MessageStatus,
) {
  const rows = await latestMessages(services.db, listedMax.messages, status);
  const mayDecide = may(actor.role, "decide");
  return wholeList(
    rows.map((row) => ({
      ...row.record,
      status: row.status,
      allowed: allowedAmong({ dismiss: mayDecide && row.status === "unreadable" }),
    })),
  );
}

export async function rawMessage(services: Pick<Services, "db">, id: string) {
  return found(await findMessageWithBody(services.db, id), "message", id);
}
