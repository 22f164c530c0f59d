import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { trackingJson } from "../../src/cli/tracking-report.ts";
import { isDelivery } from "../../src/domain/tracking/event.ts";
import { readTracking } from "../../src/feeds/tracking/read-tracking.ts";

// Public messages with model-made labels, read where they lie. SOURCES.md there credits each.
const sample = (path) => readFileSync(new URL(`../../../shared/samples/${path}`, import.meta.url));
const labels = JSON.parse(sample("expected.json").toString()).files;
const read = (path) => readTracking(sample(path));

/** A label's "other" is any identifier that it does not type. */
const identifierTypes = {
  shipmentId: "shipment",
  carrierReference: "carrier_reference",
  booking: "booking",
  billOfLading: "bill_of_lading",
  container: "container",
  trackingNumber: "tracking_number",
};

/** A time's digits to the second, so that "202211210700" equals "2022-11-21T07:00:00". */
const digits = (time) => time.replace(/\D/g, "").padEnd(14, "0");

describe.each(Object.entries(labels))("%s", (path, label) => {
  const printed = trackingJson(read(path));
  const said = [...printed.events, ...(printed.summaries ?? [])];

  test("has its format and one event for each status entry", () => {
    expect(printed.format).toBe(path.split("/")[0]);
    expect(printed.events).toHaveLength(label.statusEvents);
  });

  test("has the labelled identifiers, and no more of a labelled type", () => {
    const references = said.flatMap((event) => event.references);
    const values = (kept) => [...new Set(kept.map(({ value }) => value))].sort();
    const { other = [], ...typed } = label.references;
    expect(values(references)).toEqual(expect.arrayContaining(other));
    for (const [name, expected] of Object.entries(typed)) {
      const found = references.filter(({ type }) => type === identifierTypes[name]);
      expect(values(found)).toEqual(expected.toSorted());
    }
  });

  test("has the labelled ETA", () => {
    const etas = said.flatMap(({ eta }) => (eta ? digits(eta) : []));
    expect(etas.sort().at(-1)).toBe(label.latestEta ? digits(label.latestEta.value) : undefined);
  });

  test("has an exception only if so labelled", () => {
    expect(said.some(({ exception }) => exception !== null)).toBe(label.exception);
  });
});

test("a draft of DCSA 3.0 is refused by name", () => {
  expect(() => read("dcsa/tnt30-jan2026-eta.json")).toThrow("DCSA Track & Trace 3.0");
});

test("Canada Post's five exceptions are on the right parcels, and reason AG is no ETA", () => {
  const { events } = read("x12-214/canada-post-19-sets.edi");
  const troubled = events.filter(({ exception }) => exception);
  expect(troubled.map(({ references, exception }) => [references[0].value, exception])).toEqual([
    ["4343638098050296", "delivery_failed"],
    // Cancelled and returned to the shipper, which is the more telling.
    ["4343638931638575", "delivery_failed"],
    ["4343638316026577", "delivery_failed"],
    ["4343638672340607", "delivery_failed"],
    ["4343638098176088", "delivery_failed"],
  ]);
});

test("an ETA says whether it is for the destination", () => {
  const placeOfEta = (path) => read(path).events.find(({ eta }) => eta).eta.place;
  expect(placeOfEta("x12-315/discharge-with-eta.edi")).toEqual({
    name: "QUERETARO",
    locode: "MXQRO",
    isDestination: true,
  });
  expect(placeOfEta("iftsta/d99b-vessel-departed.edi")).toEqual({
    name: null,
    locode: "USLGB",
    isDestination: false,
  });
});

test("a parcel delivered in the afternoon of its midnight ETA has a day for an ETA", () => {
  const { events } = read("shippo/api-track-delivered.json");
  expect(events.at(-1).eta.time).toMatchObject({ iso: "2016-12-08", precision: "day" });
  expect(events.find(isDelivery).at.iso).toBe("2016-12-08T15:19:00Z");
});

test.each([
  ["x12-214/single-line.edi", ['"K2"']],
  ["x12-214/multi-stop.edi", ["IEA has another control number"]],
  ["x12-214/short-isa-partial.edi", ['"001 N/L"']],
  ["iftsta/d00b-rail.edi", ["UNZ has another", "TRHU4307252", 'Status "P"']],
  ["iftsta/d96a-multi-consignment.edi", ['"201DA1131212" is not a date']],
  ["easypost/webhook-not-a-tracker.json", ["batch.created"]],
])("%s is warned of for its known faults alone", (path, faults) => {
  expect(read(path).warnings).toEqual(faults.map((fault) => expect.stringContaining(fault)));
});
