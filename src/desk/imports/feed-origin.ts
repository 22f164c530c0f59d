import { sha256Hex } from "../../domain/canonical.ts";
import type { Source } from "../../domain/case/shipment.ts";
import { groupBy, withoutBlanks } from "../../domain/lists.ts";
import { invalid, refuseIf } from "../../domain/refusal.ts";
import { isStorable } from "../../domain/text.ts";
import { listsCargo } from "../../feeds/cargo/columns.ts";
import type { ShipmentSheetReading } from "../../feeds/shipments/read.ts";
import { areAlike, headerKey } from "../../feeds/spreadsheet/headers.ts";
import type { Database } from "../../store/database.ts";
import { overlapWith } from "../../store/desk/shipments.ts";
import type { Feed } from "../../store/import-tables.ts";
import { knownFeeds, lastImportOf, wasImported } from "../../store/imports.ts";
import type { FeedOrigin } from "../shipments/record-shipments.ts";
import { fileSeriesOf, titleOf } from "./remembered.ts";
import type { Upload } from "./upload.ts";

// A feed is where a sheet comes from: the ERP's export, or one forwarder's status report.

const feedNameLengthMax = 60;

/** Finds the feed that a sheet comes from, and what that feed has sent before. */
export async function resolveFeedOrigin(
  db: Database,
  upload: Upload,
  reading: ShipmentSheetReading,
) {
  const feed = await feedOf(db, upload, reading);
  // The hash is of the rows as read, so saving a file again keeps it, and a new mapping changes it.
  const fingerprint = sha256Hex(JSON.stringify(reading.updates ?? reading.shipments));
  const previous = await lastImportOf(db, feed.id, "done");
  const source: Source = { kind: "feed", id: feed.id, name: feed.name };
  const intake: FeedOrigin = {
    source,
    listsStockCover: Boolean(reading.mapping.stockCover),
    listsCargo: listsCargo(reading.mapping),
    fileSeries: `${feed.fileSeries} ${feed.layout.slice(0, 8)}`,
    alternatesFileSeries: await alternatesFileSeries(db, feed, previous?.feed),
    isReplay: await wasImported(db, feed.id, fingerprint),
    previousImportId: previous?.fingerprint ? previous.id : undefined,
  };
  const isOld = intake.isReplay && previous?.fingerprint !== fingerprint;
  const isGuessedNew = !previous && !upload.form.feed?.trim();
  const warnings = isGuessedNew ? await lookAlikeWarnings(db, feed, reading) : [];
  return { feed, fingerprint, intake, warnings: isOld ? [oldFileWarning] : warnings };
}

/** A renamed file that is taken for a new source would not correct what the old one said. */
async function lookAlikeWarnings(db: Database, feed: Feed, { shipments }: ShipmentSheetReading) {
  const references = shipments.map(({ reference }) => reference);
  const alike = (await knownFeeds(db)).filter(
    ({ id, layout }) => id !== feed.id && layout === feed.layout,
  );
  for (const { id, name } of alike) {
    if ((await overlapWith(db, id, references)).shared === 0) continue;
    return [
      `This is read as a new source, though "${name}" has the same columns and some of its ` +
        `shipments. If it is from there, choose "${name}" as its source, so that it corrects what that said.`,
    ];
  }
  return [];
}

/** Whether the feed alternates between this series of files and another. */
async function alternatesFileSeries(
  db: Database,
  feed: Feed,
  previous: Feed | undefined,
): Promise<boolean> {
  const isSameSeries = (other: Feed) =>
    other.id === feed.id && other.layout === feed.layout && other.fileSeries === feed.fileSeries;
  if (!previous || isSameSeries(previous)) return false;
  return (await knownFeeds(db)).some(isSameSeries);
}

const oldFileWarning =
  "This very file was imported before, and a newer one since. It can only move an ETA later or " +
  "a promise earlier, or bring goods and containers back under watch. " +
  "To go back to it, undo the newer imports.";

/** The feed that is named, else the one that this sheet carries on, else a new one. */
async function feedOf(db: Database, upload: Upload, reading: ShipmentSheetReading): Promise<Feed> {
  const layout = reading.layout ?? "";
  const headers = reading.columns.map(headerKey).filter(Boolean).sort();
  const fileSeries = fileSeriesOf(upload.fileName);
  const given = upload.form.feed?.trim();
  if (given && (given.length > feedNameLengthMax || !isStorable(given))) {
    const message = `The name of a source may have ${feedNameLengthMax} characters.`;
    refuseIf(invalid("bad_reading_option", message, "feed"));
  }

  const feeds = await knownFeeds(db);
  const called = (name: string) => feeds.find((it) => it.name.toLowerCase() === name.toLowerCase());
  const traits = withoutBlanks({
    ...{ layout, headers, fileSeries, sheet: reading.sheet ?? undefined },
    isUpdateOnly: reading.updates ? (true as const) : undefined,
  });
  const known = given ? called(given) : await feedCarriedOn(db, feeds, traits, reading);
  if (known) return { id: known.id, name: known.name, ...traits };

  const tab = reading.sheets.length > 1 ? `, ${reading.sheet}` : "";
  const title =
    given || `${titleOf(upload.fileName)}${tab}`.slice(0, feedNameLengthMax - 3).toWellFormed();
  let name = title;
  for (let count = 2; called(name); count += 1) name = `${title} ${count}`;
  const id = `sheet:${layout}`;
  const isTaken = feeds.some((feed) => feed.id === id);
  return { id: isTaken ? `${id}:${name.toLowerCase()}` : id, name, ...traits };
}

/**
 * A sheet carries on a feed that has sent much the same columns under this file name. Under another
 * name it needs the very same columns, and half of the shipments that the feed has under way.
 */
async function feedCarriedOn(
  db: Database,
  feeds: Feed[],
  sheet: Omit<Feed, "id" | "name">,
  { shipments, leftOut, sheets }: ShipmentSheetReading,
): Promise<Feed | undefined> {
  const references = [...shipments.map(({ reference }) => reference), ...leftOut];
  const isSameColumns = (feed: Feed) => feed.layout === sheet.layout;
  const isSameSeries = (feed: Feed) =>
    feed.fileSeries === sheet.fileSeries && areAlike(feed.headers, sheet.headers);

  const candidates = [];
  const ofItsKind = feeds.filter((feed) => feed.isUpdateOnly === sheet.isUpdateOnly);
  for (const [id, uses] of groupBy(ofItsKind, (feed) => feed.id)) {
    const hasSeries = uses.some(isSameSeries);
    const hasColumns = uses.some(isSameColumns);
    const hasTab = uses.some((feed) => feed.sheet === sheet.sheet);
    const isOtherTab = !hasTab && uses.some((feed) => feed.sheet && sheets.includes(feed.sheet));
    if (isOtherTab || !(hasSeries || hasColumns)) continue;

    const { shared, underWay } = await overlapWith(db, id, references);
    if (!hasSeries && (shared === 0 || 2 * shared < underWay)) continue;
    candidates.push({
      feed: uses[0],
      likeness: 4 * +hasSeries + 2 * +hasTab + +hasColumns,
      shared,
    });
  }
  return candidates.sort((a, b) => b.likeness - a.likeness || b.shared - a.shared)[0]?.feed;
}

export async function listFeeds(db: Database): Promise<string[]> {
  return [...new Set((await knownFeeds(db)).map(({ name }) => name))];
}
