import { type Refusal, Refused } from "../../domain/refusal.ts";
import type { Actor } from "../../domain/roles.ts";
import { closedMapping } from "../../feeds/spreadsheet/mapping.ts";
import type { ReadingOptions, Remembered } from "../../feeds/spreadsheet/options.ts";
import { parseReadingOptions } from "../../feeds/spreadsheet/parse-options.ts";
import { type Reading, readingRefusal, unread } from "../../feeds/spreadsheet/reading.ts";
import { rememberLayout } from "../../store/imports.ts";
import type { Desk } from "../desk.ts";
import { recordShipments } from "../shipments/record-shipments.ts";
import { inChunks } from "./chunks.ts";
import { tallied } from "./tally.ts";
import { findingsOf, type Prepared, readUpload, type Upload } from "./upload.ts";

export async function prepareSheet(desk: Desk, actor: Actor, upload: Upload): Promise<Prepared> {
  const options = parseReadingOptions(upload.form);
  const { reading, refusal } = await attemptReading(desk, upload, options);
  const { rows, rejected, shipments, layout } = reading;
  return {
    refusal,
    counts: { rows, rejectedRows: rejected.length, shipments: shipments.length },
    findings: findingsOf(reading),
    async keep(tx) {
      if (layout) await rememberLayout(tx, layout, worthRemembering(reading, options));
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

function worthRemembering(reading: Reading, options: ReadingOptions): Remembered {
  const { dateOrder, decimalMark, currency } = options;
  const sheet = options.sheet && reading.sheet ? reading.sheet : undefined;
  return { mapping: closedMapping(reading.mapping), dateOrder, decimalMark, currency, sheet };
}
