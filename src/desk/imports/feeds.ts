import { sha256Hex } from "../../domain/canonical.ts";
import type { Source } from "../../domain/case/shipment.ts";
import { invalid, refuseIf } from "../../domain/refusal.ts";
import { isStorable } from "../../domain/text.ts";
import type { Reading } from "../../feeds/shipments/read.ts";
import { headerKey } from "../../feeds/spreadsheet/headers.ts";
import type { Database } from "../../store/database.ts";
import type { Feed } from "../../store/import-tables.ts";
import { knownFeeds, lastImportOf, wasImported } from "../../store/imports.ts";
import type { FeedOrigin } from "../shipments/record-shipments.ts";
import type { Upload } from "./upload.ts";

// A feed is where a sheet comes from: the ERP's export, or one forwarder's status report.

const feedNameLengthMax = 60;

/** Finds the feed that a sheet comes from, and what that feed has sent before. */
export async function sheetIntake(db: Database, upload: Upload, reading: Reading) {
  const feed = await feedOf(db, upload, reading);
  // The hash is of the rows as read, so saving a file again keeps it, and a new mapping changes it.
  const fingerprint = sha256Hex(JSON.stringify(reading.shipments));
  const previous = await lastImportOf(db, feed.id, "done");
  const source: Source = { kind: "feed", id: feed.id, name: feed.name };
  const intake: FeedOrigin = {
    source,
    listsStockCover: Boolean(reading.mapping.stockCover),
    fileSeries: `${feed.fileSeries} ${feed.layout.slice(0, 8)}`,
    takesTurns: await takesTurns(db, feed, previous?.feed),
    isReplay: await wasImported(db, feed.id, fingerprint),
    previousImportId: previous?.fingerprint ? previous.id : undefined,
  };
  const isOld = intake.isReplay && previous?.fingerprint !== fingerprint;
  return { feed, fingerprint, intake, warnings: isOld ? [oldFileWarning] : [] };
}

/** Whether the feed alternates between this series of files and another. */
async function takesTurns(db: Database, feed: Feed, previous: Feed | undefined): Promise<boolean> {
  const isSameSeries = (other: Feed) =>
    other.id === feed.id && other.layout === feed.layout && other.fileSeries === feed.fileSeries;
  if (!previous || isSameSeries(previous)) return false;
  return (await knownFeeds(db)).some(isSameSeries);
}

const oldFileWarning =
  "This very file was imported before, and a newer one since. It can only move an ETA later or " +
  "a promise earlier, or bring goods and containers back under watch. " +
  "To go back to it, undo the newer imports.";

/** The feed that is named, else the one that has sent these columns or nearly these, else a new one. */
async function feedOf(db: Database, upload: Upload, reading: Reading): Promise<Feed> {
  const layout = reading.layout ?? "";
  const headers = reading.columns.map(headerKey).filter(Boolean).sort();
  const fileSeries = titleOf(upload.fileName).toLowerCase();
  const given = upload.form.feed?.trim();
  if (given && (given.length > feedNameLengthMax || !isStorable(given))) {
    const message = `The name of a source may have ${feedNameLengthMax} characters.`;
    refuseIf(invalid("bad_reading_option", message, "feed"));
  }

  const feeds = await knownFeeds(db);
  const called = (name: string) => feeds.find((it) => it.name.toLowerCase() === name.toLowerCase());
  const alike = feeds.filter((feed) => feed.layout === layout);
  const known = given
    ? called(given)
    : (alike.find((feed) => feed.fileSeries === fileSeries) ??
      alike[0] ??
      feeds.find((feed) => feed.fileSeries === fileSeries && areAlike(feed.headers, headers)));
  const of = (id: string, name: string): Feed => ({ id, name, layout, headers, fileSeries });
  if (known) return of(known.id, known.name);
  if (given && alike.length > 0) return of(`sheet:${layout}:${given.toLowerCase()}`, given);

  const title = given || titleOf(upload.fileName);
  let name = title;
  for (let count = 2; called(name); count += 1) name = `${title} ${count}`;
  return of(`sheet:${layout}`, name);
}

/** An export that has gained, lost or renamed a column is still that export. */
function areAlike(known: string[], headers: string[]): boolean {
  const shared = headers.filter((header) => known.includes(header)).length;
  return shared >= 4 && known.length + headers.length - 2 * shared <= 2;
}

/** "ERP export_2027-01-04 (1).xlsx" is one of the series "ERP export". */
function titleOf(fileName: string): string {
  const words = fileName.replace(/\.\w{1,5}$/, "").match(/\p{L}+/gu) ?? [];
  return words.join(" ").slice(0, feedNameLengthMax).toWellFormed() || "Spreadsheet";
}

export async function listFeeds(db: Database): Promise<string[]> {
  return [...new Set((await knownFeeds(db)).map(({ name }) => name))];
}
