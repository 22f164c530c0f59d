import { openCaseOf, type ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { overviewOf, stateOf } from "../../domain/find/overview.ts";
import { type Findable, findablesOf, matchesIn, wholeValue } from "../../domain/find/terms.ts";
import { found } from "../../domain/refusal.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database } from "../../store/database.ts";
import { rowsOfQueue } from "../../store/desk/queue.ts";
import { readShipmentRecords } from "../../store/desk/shipment-records.ts";
import { planParts, planSearch, type Search } from "../../store/find/search.ts";
import { rowsOfShipments } from "../../store/find/shipment-list.ts";
import type { Services } from "../services.ts";

const resultsMax = 8;

/** The few best shipments: those with this very value, then those in the queue, then the rest. */
export async function findAnything({ db, clock }: Pick<Services, "db" | "clock">, text: string) {
  const now = await clock.now(db);
  const search = await planSearch(db, text);
  const limit = resultsMax + 1;
  const any = await referencesFound(db, search, now, limit);
  const isChoice = any.length > 1;
  const exact = isChoice ? await referencesWithValue(db, text, now, limit) : [];
  const open = isChoice
    ? (await rowsOfQueue(db, { search, needsAttention: true, now }, { limit })).items
    : [];

  const inQueue = open.map((row) => row.shipment_reference);
  const exactInQueue = inQueue.filter((reference) => exact.includes(reference));
  const ranked = [...new Set([...exactInQueue, ...exact, ...inQueue, ...any])];
  const references = ranked.slice(0, resultsMax);
  const records = await readShipmentRecords(db, references);

  const best = references.map((reference) => {
    const record = found(records.get(reference), "shipment", reference);
    const { origin = null, destination = null } = record.shipment;
    const matched = matchesIn(findablesOf(record), search.parts);
    const cases = record.cases.filter(({ closedBecause }) => closedBecause !== "undone");
    return {
      ...{ reference, origin, destination, matched, cases },
      ...overviewOf(record, now),
      state: stateOf(record.shipment),
      caseId: caseToOpen(record, matched)?.id ?? null,
      isExact: exact.includes(reference),
    };
  });
  return { best, hasMore: any.length > resultsMax };
}

const kindsOfCase: Findable["kind"][] = ["case", "recovery_booking", "forwarder"];

/** The latest case whose id, booking or forwarder was searched for, and otherwise the open one. */
function caseToOpen(record: ShipmentRecord, [first]: Findable[]) {
  if (!first || !kindsOfCase.includes(first.kind)) return openCaseOf(record);
  return record.cases.findLast(({ id }) =>
    findablesOf(record, id).some(({ value }) => value === first.value),
  );
}

export async function referencesFound(db: Database, search: Search, now: Instant, limit: number) {
  const { items } = await rowsOfShipments(db, { search, now }, { limit });
  return items.map(({ reference }) => reference);
}

/** The shipments of which the text is a whole reference, identifier or name. */
export async function referencesWithValue(db: Database, text: string, now: Instant, limit: number) {
  return referencesFound(db, await planParts(db, [wholeValue(text)]), now, limit);
}
