import { Refused, tooLarge } from "../domain/refusal.ts";

const megabyte = 1024 * 1024;

/** A file is read whole, in memory, so each of its dimensions is bounded. */
export const fileLimits = {
  bytesMax: 50 * megabyte,
  unzippedBytesMax: 150 * megabyte,
  rowsMax: 250_000,
  columnsMax: 500,
  cellsMax: 5_000_000,
};

export function fileTooLarge(): Refused {
  const message = `The file is over ${fileLimits.bytesMax / megabyte} MB. Split it into smaller files.`;
  return new Refused(tooLarge("file_too_large", message));
}

export function unzipsTooLarge(): Refused {
  const limit = `${fileLimits.unzippedBytesMax / megabyte} MB`;
  const message = `The file unzips to over ${limit}. Save only the sheet to import, or split it.`;
  return new Refused(tooLarge("file_unzips_too_large", message));
}

export function refuseOversizedSheet(rows: number, columns: number, cells = 0): void {
  const extents = [
    { noun: "rows", count: rows, limit: fileLimits.rowsMax },
    { noun: "columns", count: columns, limit: fileLimits.columnsMax },
    { noun: "cells", count: Math.max(cells, rows * columns), limit: fileLimits.cellsMax },
  ];
  const over = extents.find(({ count, limit }) => count > limit);
  if (!over) return;
  const message =
    `The file has more than ${over.limit.toLocaleString("en")} ${over.noun}. ` +
    "Delete what is not needed, or split it and keep each shipment's rows together.";
  throw new Refused(tooLarge(`too_many_${over.noun}`, message));
}
