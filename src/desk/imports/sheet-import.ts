import { type Refusal, Refused } from "../../domain/refusal.ts";
import type { Actor } from "../../domain/roles.ts";
import { type Reading, readingRefusal, unread } from "../../feeds/shipments/read.ts";
import { shipmentSheet } from "../../feeds/shipments/sheet.ts";
import type { ReadingOptions } from "../../feeds/spreadsheet/options.ts";
import { parseReadingOptions } from "../../feeds/spreadsheet/parse-options.ts";
import { rememberLayout } from "../../store/imports.ts";
import type { Desk } from "../desk.ts";
import { recordShipments } from "../shipments/record-shipments.ts";
import { inChunks } from "./chunks.ts";
import { tallied } from "./tally.ts";
import { findingsOf, type Prepared, readUpload, type Upload, worthRemembering } from "./upload.ts";

export async function prepareSheet(desk: Desk, actor: Actor, upload: Upload): Promise<Prepared> {
  const options = parseReadingOptions(upload.form, shipmentSheet);
  const { reading, refusal } = await attemptReading(desk, upload, options);
  const { rows, rejected, shipments, layout } = reading;
  return {
    refusal,
    counts: { rows, rejectedRows: rejected.length, shipments: shipments.length },
    findings: findingsOf(reading),
    async keep(tx) {
      if (layout)
        await rememberLayout(tx, layout, worthRemembering(shipmentSheet, reading, options));
    },
    async *steps(summary) {
      const intake = { source: "spreadsheet", listedIn: layout ?? undefined } as const;
      let progress = summary;
      for await (const chunk of inChunks(shipments)) {
        progress = tallied(progress, await recordShipments(desk, actor, chunk, intake));
        yield progress;
      }
    },
  };
}

/** A file that cannot be read makes a rejected import. Only one that is too large makes none. */
async function attemptReading(
  desk: Desk,
  upload: Upload,
  options: ReadingOptions,
): Promise<{ reading: Reading; refusal: Refusal | null }> {
  try {
    const reading = await readUpload(desk, upload.bytes, options);
    return { reading, refusal: readingRefusal(reading) };
  } catch (error) {
    if (!(error instanceof Refused) || error.refusal.kind === "too_large") throw error;
    return { reading: unread("csv"), refusal: error.refusal };
  }
}
