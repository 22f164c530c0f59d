import type { Import } from "../../store/import-tables.ts";

/** In shipments or, for a tracking file, in events. */
export function progressOf({ tracking, rows, shipments, created, updated, unchanged }: Import) {
  return tracking
    ? { done: tracking.attached + tracking.waiting + tracking.repeats, total: rows }
    : { done: created + updated + unchanged, total: shipments };
}
