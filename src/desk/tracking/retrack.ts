import { isSame } from "../../domain/canonical.ts";
import { applyChange, type Change, type ShipmentFile } from "../../domain/case/file.ts";
import { groupBy } from "../../domain/lists.ts";
import { applyTracking } from "../../domain/tracking/apply.ts";
import type { Filing } from "../../domain/tracking/match.ts";
import { evidenceOf } from "../../domain/tracking/testimony.ts";
import type { Database } from "../../store/database.ts";
import { eventsOn } from "../../store/tracking/events.ts";
import type { Draft } from "../commit.ts";

export function fileAfter({ file, changes }: Draft): ShipmentFile {
  return changes.reduce(applyChange, file);
}

/**
 * Adds to each draft what its shipment's events say: those that it has, and those being filed.
 * A draft that changes a tracked shipment is folded again too, as its destination may have moved.
 */
export async function retrack(db: Database, drafts: Draft[], filings: Filing[]): Promise<Draft[]> {
  const links = filings.flatMap(({ event, targets }) => targets.map((it) => ({ event, ...it })));
  const fresh = groupBy(links, ({ reference }) => reference);
  const isDue = ({ file: { shipment }, changes }: Draft) =>
    fresh.has(shipment.reference) || (shipment.tracked !== undefined && changes.length > 0);

  const tracked = drafts.filter((draft) => isDue(draft) && draft.file.shipment.tracked);
  const earlier = await eventsOn(
    db,
    tracked.map(({ file }) => file.shipment.reference),
  );

  return drafts.map((draft) => {
    if (!isDue(draft)) return draft;
    const { shipment: before, bookings } = fileAfter(draft);
    const arriving = fresh.get(before.reference) ?? [];
    const all = [...(earlier.get(before.reference) ?? []), ...arriving];

    const shipment = applyTracking(before, bookings, all);
    const evidence = evidenceOf(
      before,
      shipment,
      arriving.map(({ event }) => event),
    );
    if (evidence.length === 0 && isSame(shipment, before)) return draft;
    const change: Change = { type: "shipment.tracked", shipment, evidence };
    return { file: draft.file, changes: [...draft.changes, change] };
  });
}
