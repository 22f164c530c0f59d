// These find the shipments that a sheet's rows are about, however the rows spell or number them.

import { setImmediate } from "node:timers/promises";
import {
  type Identifier,
  isUndone,
  type Shipment,
  type ShipmentUpdate,
} from "../../domain/case/shipment.ts";
import {
  containersOn,
  matchContainerNews,
  matchUpdate,
  type RowMatch,
  shipmentFinder,
  type UpdateRow,
  updateFromRows,
  withAnyType,
} from "../../domain/facts/match-rows.ts";
import { groupBy, inGroupsOf } from "../../domain/lists.ts";
import { keysOf } from "../../domain/tracking/identifiers.ts";
import type { ShipmentSheetReading } from "../../feeds/shipments/read.ts";
import { summarise } from "../../feeds/spreadsheet/outline.ts";
import type { Note } from "../../feeds/spreadsheet/row-cells.ts";
import { quoted } from "../../feeds/spreadsheet/workbook.ts";
import type { Database } from "../../store/database.ts";
import { readShipmentRecords } from "../../store/desk/shipment-records.ts";
import { referencesInUse } from "../../store/desk/shipments.ts";
import { referencesWithKeys } from "../../store/tracking/keys.ts";

/** A large sheet is looked up in parts, so that requests do not wait long behind it. */
const rowsPerQuery = 2000;

/**
 * Finds the stored reference for each of a file's: the same one, else one in another letter case,
 * else one of its raw spellings, which is how release 0.1.0 stored it.
 */
export async function storedNames(db: Database, spellings: Map<string, string[]>) {
  const names = new Map<string, string>();
  for (const part of inGroupsOf(rowsPerQuery, [...spellings.keys()])) {
    await setImmediate();
    for (const reference of await referencesInUse(db, part)) names.set(reference, reference);
    const unknown = part.filter((reference) => !names.has(reference));
    if (unknown.length === 0) continue;

    // A spelling that the file itself lists is another shipment.
    const rawOf = (reference: string) =>
      (spellings.get(reference) ?? []).filter((raw) => !spellings.has(raw));
    const keys = keysOf(unknown.map((value) => ({ type: "shipment", value })));
    const near = [...(await referencesWithKeys(db, keys)), ...unknown.flatMap(rawOf)];
    const stored = groupBy(await referencesInUse(db, near), (it) => it.toUpperCase());
    for (const reference of unknown) {
      const [name] = [reference, ...rawOf(reference)].flatMap(
        (spelling) => stored.get(spelling.toUpperCase()) ?? [],
      );
      if (name) names.set(reference, name);
    }
  }
  return names;
}

/** Finds the stored reference for one that a person typed, in any letter case. */
export async function storedName(db: Database, reference: string): Promise<string | undefined> {
  return (await storedNames(db, new Map([[reference, []]]))).get(reference);
}

/** The records of all the shipments that may have one of these rows' numbers. */
export async function recordsNear(db: Database, rows: { references: Identifier[] }[]) {
  const keys = keysOf(rows.flatMap(({ references }) => withAnyType(references)));
  const records = await readShipmentRecords(db, await referencesWithKeys(db, keys));
  return [...records.values()].filter(({ shipment }) => !isUndone(shipment));
}

/** Gives an update-only sheet's reading the shipments that its rows are about. */
export async function withUpdatesMatched(
  db: Database,
  reading: ShipmentSheetReading,
): Promise<ShipmentSheetReading> {
  if (!reading.updates) return reading;
  const matches: (RowMatch & { row: UpdateRow; loads: Shipment[] })[] = [];
  for (const rows of inGroupsOf(rowsPerQuery, reading.updates)) {
    await setImmediate();
    const records = await recordsNear(db, rows);
    const find = shipmentFinder(records.map(({ shipment }) => shipment));
    for (const row of rows) {
      const found = find(row.references);
      matches.push({ row, ...matchUpdate(row, found), loads: matchContainerNews(row, found) });
    }
  }

  const rejected = [...reading.rejected];
  const notes: Note[] = [];
  const pairs: { shipment: Shipment; row: UpdateRow }[] = [];
  const portPairs: typeof pairs = [];
  for (const { row, outcome, shipments, loads } of matches) {
    const note = (text: string) => notes.push({ topic: outcome, row: row.row, text });
    portPairs.push(...loads.map((shipment) => ({ shipment, row })));
    if (outcome === "matched") {
      pairs.push(...shipments.map((shipment) => ({ shipment, row })));
      if (shipments.length > 1) note(`it updates several shipments, ${listOf(shipments)}`);
    } else if (loads.length > 0) {
      if (outcome === "several" && row.eta)
        note(`its ETA is left out, as it could be for any of ${listOf(shipments)}`);
    } else if (outcome === "ended") {
      note(`it changes nothing, as it is about ${listOf(shipments)}, now delivered or cancelled`);
    } else {
      rejected.push({ row: row.row, reason: whyUnmatched(row.references, { outcome, shipments }) });
    }
  }

  const shipments = [...groupBy(pairs, (it) => it.shipment.reference).values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const { update, isHeldBack } = updateFromRows(
      first.shipment,
      group.map(({ row }) => row),
    );
    const text =
      `${quoted(update.reference)} keeps its later ETA, because the sheet gives none for its ` +
      "other containers or parcels";
    if (isHeldBack) notes.push({ topic: "held back", row: first.row.row, text });
    return update;
  });
  rejected.sort((a, b) => a.row - b.row);
  return {
    ...reading,
    updates: matches.flatMap(({ row, outcome, loads }) =>
      ["matched", "ended"].includes(outcome) || loads.length > 0 ? row : [],
    ),
    shipments: withContainerNews(shipments, portPairs),
    rejected,
    warnings: [...reading.warnings, ...summarise(notes)],
  };
}

function withContainerNews(
  updates: ShipmentUpdate[],
  pairs: { shipment: Shipment; row: UpdateRow }[],
) {
  const byReference = new Map(updates.map((update) => [update.reference, update]));
  for (const [reference, group] of groupBy(pairs, ({ shipment }) => shipment.reference)) {
    const rows = group.map(({ row }) => row);
    const containers = group[0] && containersOn(group[0].shipment, rows);
    byReference.set(reference, { reference, lines: [], ...byReference.get(reference), containers });
  }
  return [...byReference.values()];
}

export function whyUnmatched(references: Identifier[], { outcome, shipments }: RowMatch): string {
  const numbers = references.map(({ value }) => quoted(value)).join(" or ");
  if (outcome === "none") return `No shipment has the number ${numbers}.`;
  if (outcome === "several") {
    return (
      `Several shipments have the number ${numbers}: ${listOf(shipments)}. ` +
      "Give a row for each, with its shipment reference."
    );
  }
  return (
    `It shares a number with ${listOf(shipments)}, but names another container, parcel, booking ` +
    "or bill of lading. Correct the row or the shipment."
  );
}

const shipmentsNamedMax = 5;

function listOf(shipments: Shipment[]): string {
  const references = shipments.map(({ reference }) => quoted(reference)).sort();
  const more = references.length - shipmentsNamedMax;
  return references.slice(0, shipmentsNamedMax).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
