import { z } from "zod";
import { shipmentSorts } from "../../desk/find/list-shipments.ts";
import { shipmentStates } from "../../domain/find/overview.ts";
import { findableKinds } from "../../domain/find/terms.ts";
import { caseStatus } from "./cases.ts";
import { flag, name, text } from "./common.ts";
import { reference } from "./shipment-update.ts";
import { shipment } from "./shipments.ts";

export const search = name.describe(
  "Any part of a reference, identifier, case id, booking reference, customer, item, place, " +
    "forwarder, carrier or vessel, in any letter case and however it is spaced or punctuated. Where no value " +
    "holds the whole text, each word may be in another.",
);

export const minDaysLate = z.coerce.number().int().min(1).max(100_000).optional();

export const shipmentFilter = z.object({
  search: search.optional(),
  state: z.enum(shipmentStates).optional(),
  missedPromise: flag.optional(),
  minDaysLate,
  reference: reference.optional().describe("The start of a reference."),
  sort: z.enum(shipmentSorts).optional().describe("With `-`, the largest first."),
});

const match = z.object({ kind: z.enum(findableKinds), value: z.string() }).meta({ id: "Match" });

/** What every list says of a row's shipment. */
export const listed = {
  daysLate: z
    .int()
    .nullable()
    .describe("Of its latest line: by delivery, or else by ETA or today. Null where not known."),
  goods: z.array(z.string()),
  purchaseOrders: z.array(z.string()),
  matched: z.array(match).describe("Up to three of the values that `search` was found in."),
};

export const listedShipment = shipment.extend(listed).meta({ id: "ListedShipment" });

const result = z
  .object({
    reference: z.string(),
    state: z.enum(shipmentStates),
    origin: z.string().nullable(),
    destination: z.string().nullable(),
    ...listed,
    isExact: z.boolean().describe("Among several results, this one has the text as a whole value."),
    cases: z.array(z.object({ id: z.string(), status: caseStatus })),
    caseId: z.string().nullable().describe("The case that was searched for, or else the open one."),
  })
  .meta({ id: "SearchResult" });

export const searchResults = z.object({ best: z.array(result), hasMore: z.boolean() });

const filtersMax = 20;

export const viewToSave = z.object({
  list: z.enum(["queue", "shipments"]),
  name: text(60),
  filters: z
    .record(z.string().regex(/^[a-zA-Z]{1,40}$/), text(2100))
    .refine((all) => Object.keys(all).length <= filtersMax, `must be at most ${filtersMax}`)
    .describe("The query of the list's address in the console."),
});

export const savedView = z
  .object({
    id: z.string(),
    list: z.string(),
    name: z.string(),
    filters: z.record(z.string(), z.string()),
  })
  .meta({ id: "SavedView" });
