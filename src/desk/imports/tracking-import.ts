import { type Refusal, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { messageOf } from "../../domain/tracking/message.ts";
import { isTrackingMessage } from "../../feeds/format.ts";
import { blankOutline } from "../../feeds/spreadsheet/outline.ts";
import { encodingQuestion } from "../../feeds/spreadsheet/questions.ts";
import type { TrackingReading } from "../../feeds/tracking/read-tracking.ts";
import type { EventTally } from "../../store/import-tables.ts";
import { keepMessage } from "../../store/tracking/messages.ts";
import type { CaseServices, Services } from "../services.ts";
import { type Effect, listsOf, tallyOf } from "../shipments/effects.ts";
import { batchesOf, readMessage, takeMessage } from "../tracking/receive-message.ts";
import { previewEvents } from "../tracking/take-events.ts";
import { findingsOf, type PreparedImport, type Upload } from "./upload.ts";

const noEvents = { attached: 0, waiting: 0, repeats: 0 };

export function isTrackingUpload({ bytes }: Upload): boolean {
  return isTrackingMessage(bytes);
}

/** In the terms of a spreadsheet's import: it has no columns, and its rows are events. */
async function readTrackingUpload(
  services: Pick<Services, "db" | "clock" | "tracking" | "partners">,
  actor: Actor,
  { bytes, fileName, form }: Upload,
) {
  const encoding = form.encoding || undefined;
  const arrival = {
    channel: "upload",
    sender: null,
    fileName,
    encoding,
    actorId: actor.id,
  } as const;
  const message = messageOf(bytes, arrival, await services.clock.now(services.db));

  let reading: TrackingReading | null = null;
  let refusal: Refusal | null = null;
  try {
    reading = readMessage(services, bytes, arrival);
  } catch (error) {
    if (!(error instanceof Refused) || error.refusal.kind === "too_large") throw error;
    refusal = error.refusal;
  }

  const questions = refusal?.code === "encoding_needed" ? [encodingQuestion(refusal.message)] : [];
  return {
    message,
    reading,
    refusal,
    rows: reading?.events.length ?? 0,
    findings: {
      ...findingsOf(blankOutline("csv", ...questions)),
      warnings: reading?.warnings ?? [],
    },
  };
}

export async function prepareTracking(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
  actor: Actor,
  upload: Upload,
): Promise<PreparedImport> {
  const { message, reading, refusal, rows, findings } = await readTrackingUpload(
    services,
    actor,
    upload,
  );
  const told = (events: EventTally) =>
    reading ? { ...events, format: reading.format, messageId: message.id } : undefined;
  return {
    refusal,
    counts: {
      rows,
      rejectedRows: 0,
      shipments: 0,
      tracking: told(noEvents),
      fingerprint: message.sha256,
    },
    findings,
    rememberOnStart: (tx) => keepMessage(tx, message, upload.bytes),
    async *runChunks(summary) {
      if (!reading) return;
      for await (const intake of takeMessage(services, message, reading, summary.id)) {
        const { shipments, attached, waiting, repeats, ...cases } = intake;
        const updated = [...shipments.values()].filter(Boolean).length;
        const tally = { shipments: shipments.size, updated, unchanged: shipments.size - updated };
        yield { ...summary, ...tally, ...cases, tracking: told({ attached, waiting, repeats }) };
      }
    },
  };
}

/** What importing the tracking file would do now. It writes nothing. */
export async function previewTrackingImport(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
  actor: Actor,
  upload: Upload,
) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const { message, reading, refusal, rows, findings } = await readTrackingUpload(
    services,
    actor,
    upload,
  );
  const now = message.receivedAt;

  const events = { ...noEvents };
  const byReference = new Map<string, Effect>();
  for await (const batch of reading ? batchesOf(services, message, reading) : []) {
    const taken = await previewEvents(services, batch);
    for (const count of ["attached", "waiting", "repeats"] as const) events[count] += taken[count];
    for (const effect of taken.effects) byReference.set(effect.record.shipment.reference, effect);
  }
  const effects = [...byReference.values()];

  return {
    ready: refusal === null,
    code: refusal?.code ?? null,
    reason: refusal?.message ?? null,
    ...findings,
    feeds: [],
    sheets: [],
    sampleRows: [],
    furtherColumns: {},
    fields: [],
    vanished: [],
    rows,
    shipments: effects.length,
    ...tallyOf(effects, effects.length),
    ...listsOf(effects, now),
    tracking: reading ? { ...events, format: reading.format, messageId: null } : undefined,
  };
}
