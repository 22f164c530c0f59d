import { recoveriesBy } from "../../domain/booking/booking.ts";
import { opensCase } from "../../domain/case/consequences.ts";
import { assessRisk, unitsIn } from "../../domain/case/risk.ts";
import { type Shipment, undeliveredLines } from "../../domain/case/shipment.ts";
import { type Refusal, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import type { Instant } from "../../domain/time.ts";
import { messageOf } from "../../domain/tracking/message.ts";
import { blankOutline } from "../../feeds/spreadsheet/outline.ts";
import { isTrackingMessage, type TrackingReading } from "../../feeds/tracking/read-tracking.ts";
import type { EventTally } from "../../store/import-tables.ts";
import { keepMessage } from "../../store/tracking/messages.ts";
import type { Draft } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { batchesOf, readMessage, takeMessage } from "../tracking/receive-message.ts";
import { fileAfter } from "../tracking/retrack.ts";
import { previewEvents } from "../tracking/take-events.ts";
import { type Difference, differences } from "./differences.ts";
import { findingsOf, listedMax, type Prepared, type Upload } from "./upload.ts";

const noEvents = { attached: 0, waiting: 0, repeats: 0 };

export function isTrackingUpload({ bytes }: Upload): boolean {
  return isTrackingMessage(bytes);
}

/** In the terms of a spreadsheet's import: it has no columns, and its rows are events. */
async function readTrackingUpload(desk: Desk, actor: Actor, { bytes, fileName, form }: Upload) {
  const encoding = form.encoding || undefined;
  const arrival = {
    channel: "upload",
    sender: null,
    fileName,
    encoding,
    actorId: actor.id,
  } as const;
  const message = messageOf(bytes, arrival, await desk.clock.now(desk.db));

  let reading: TrackingReading | null = null;
  let refusal: Refusal | null = null;
  try {
    reading = readMessage(desk, bytes, arrival);
  } catch (error) {
    if (!(error instanceof Refused) || error.refusal.kind === "too_large") throw error;
    refusal = error.refusal;
  }

  return {
    message,
    reading,
    refusal,
    rows: reading?.events.length ?? 0,
    findings: { ...findingsOf(blankOutline("csv")), warnings: reading?.warnings ?? [] },
  };
}

export async function prepareTracking(desk: Desk, actor: Actor, upload: Upload): Promise<Prepared> {
  const { message, reading, refusal, rows, findings } = await readTrackingUpload(
    desk,
    actor,
    upload,
  );
  const told = (events: EventTally) =>
    reading ? { ...events, format: reading.format, messageId: message.id } : undefined;
  return {
    refusal,
    counts: { rows, rejectedRows: 0, shipments: 0, tracking: told(noEvents) },
    findings,
    keep: (tx) => keepMessage(tx, message, upload.bytes),
    async *steps(summary) {
      if (!reading) return;
      for await (const intake of takeMessage(desk, message, reading)) {
        const { shipments, casesOpened, ...events } = intake;
        const updated = [...shipments.values()].filter(Boolean).length;
        const tally = { shipments: shipments.size, updated, unchanged: shipments.size - updated };
        yield { ...summary, ...tally, casesOpened, tracking: told(events) };
      }
    },
  };
}

/** What importing the tracking file would do now. It writes nothing. */
export async function previewTrackingImport(desk: Desk, actor: Actor, upload: Upload) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const { message, reading, refusal, rows, findings } = await readTrackingUpload(
    desk,
    actor,
    upload,
  );
  const now = message.receivedAt;

  const events = { ...noEvents };
  const drafts = new Map<string, Draft>();
  for await (const batch of reading ? batchesOf(desk, message, reading) : []) {
    const plan = await previewEvents(desk, batch);
    for (const count of ["attached", "waiting", "repeats"] as const) events[count] += plan[count];
    for (const draft of plan.drafts) drafts.set(draft.file.shipment.reference, draft);
  }
  const changed = [...drafts.values()].filter(({ changes }) => changes.length > 0);
  const opening = new Set(changed.filter((draft) => opensCase(fileAfter(draft), now)));

  return {
    ready: refusal === null,
    code: refusal?.code ?? null,
    reason: refusal?.message ?? null,
    ...findings,
    sheets: [],
    sampleRows: [],
    fields: [],
    vanished: [],
    rows,
    shipments: drafts.size,
    created: 0,
    updated: changed.length,
    unchanged: drafts.size - changed.length,
    casesOpened: opening.size,
    tracking: reading ? { ...events, format: reading.format, messageId: null } : undefined,
    changes: changed.slice(0, listedMax).map((draft) => ({
      reference: draft.file.shipment.reference,
      change: "updated" as const,
      opensCase: opening.has(draft),
      fields: trackedDifferences(draft.file.shipment, fileAfter(draft).shipment),
    })),
    cases: [...opening].slice(0, listedMax).map((draft) => caseToOpen(draft, now)),
  };
}

const trackedFacts: Record<string, (shipment: Shipment) => string | undefined> = {
  exceptions: ({ exceptions }) =>
    exceptions.map(({ kind }) => kind.replaceAll("_", " ")).join(", "),
  deliveredAt: ({ deliveredAt }) => deliveredAt?.iso,
};

function trackedDifferences(was: Shipment, is: Shipment): Difference[] {
  const tracked = Object.entries(trackedFacts)
    .map(([field, of]) => ({ field, line: null, before: of(was) || null, after: of(is) || null }))
    .filter(({ before, after }) => before !== after);
  return [...differences(was, is), ...tracked];
}

function caseToOpen(draft: Draft, now: Instant) {
  const { shipment, bookings } = fileAfter(draft);
  const risk = assessRisk(shipment, recoveriesBy(bookings), now);
  const lines = undeliveredLines(shipment);
  return {
    reference: shipment.reference,
    destination: shipment.destination ?? null,
    units: unitsIn(lines),
    promisedBy: (risk.exposures[0] ?? lines[0])?.promisedBy ?? null,
    eta: risk.eta,
    unitsAtRisk: risk.units,
  };
}
