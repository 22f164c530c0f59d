import { describe, expect, test } from "vitest";
import { isDelivery } from "../../src/domain/tracking/event.ts";
import { trackingMessage } from "../support/tracking-messages.ts";
import { readMessage, valuesOf } from "./tracking-support.ts";

const webhook = (format, story = "delay") =>
  JSON.parse(trackingMessage(format, story, { reference: "T-1" }).toString());
const summaryOf = (message) => readMessage(message).events.at(-1);

describe("parcels", () => {
  const tracker = webhook("easypost").result;
  const tracking = webhook("aftership").msg;
  const track = webhook("shippo").data;

  test.each([
    ["easypost", tracker],
    ["easypost", { trackers: [tracker], has_more: false }],
    ["easypost", { object: "Shipment", tracking_code: "T-1", tracker }],
    ["aftership", tracking],
    ["aftership", { meta: { code: 200 }, data: tracking }],
    ["aftership", { meta: { code: 200 }, data: { tracking } }],
    ["aftership", { meta: { code: 200 }, data: { trackings: [tracking] } }],
    ["shippo", track],
    ["shippo", [track]],
  ])("an API object of %s reads as its webhook does (%#)", (format, object) => {
    const reading = readMessage(object);
    expect(reading).toMatchObject({ format, warnings: [] });
    expect(reading.events[0]).toEqual(readMessage(webhook(format)).events[0]);
    expect(reading.events[1].eta.time.iso).toBe("2027-04-20");
  });

  test.each([
    ["2027-03-10", "2027-03-10"],
    ["2027-03-10T00:00:00", "2027-03-10"],
    ["2027-03-10T00:00:00.000Z", "2027-03-10"],
    ["2027-03-10T17:00:00-07:00", "2027-03-10T17:00:00-07:00"],
    ["2027-03-10 17:00:00 UTC", "2027-03-10T17:00:00Z"],
    ["2027-03-10T17:00:00+01", "2027-03-10T17:00:00+01:00"],
  ])("an ETA of %s is %s", (raw, iso) => {
    expect(summaryOf({ ...track, eta: raw }).eta.time).toMatchObject({ raw, iso });
  });

  test("a range counts as its end, and the carrier's local time beats its label of UTC", () => {
    const range = { datetime: null, datetime_min: "2027-03-10", datetime_max: "2027-03-12" };
    expect(summaryOf({ ...tracking, latest_estimated_delivery: range }).eta.time.iso).toBe(
      "2027-03-12",
    );
    const local = { est_delivery_date_local: "2027-03-10", est_delivery_time_local: "20:00:00" };
    expect(summaryOf({ ...tracker, carrier_detail: local }).eta.time.iso).toBe(
      "2027-03-10T20:00:00",
    );
  });

  test("a scan reads the same in a later update, whatever else has changed", () => {
    const later = { ...tracker, status: "delivered", est_delivery_date: "2027-05-01" };
    expect(readMessage(later).events[0]).toEqual(readMessage(tracker).events[0]);
  });

  test("a status that contradicts the scans is kept beside them", () => {
    const lost = {
      ...webhook("aftership", "delivery").msg,
      tag: "Exception",
      subtag: "Exception_013",
    };
    expect(readMessage(lost).events).toMatchObject([
      { role: "entry", milestone: "delivered", exception: null },
      { role: "summary", milestone: "notice", exception: "loss" },
    ]);
  });

  test("bad scans are named, and sink no other", () => {
    const [sound] = tracker.tracking_details;
    const scans = [
      null,
      { ...sound, datetime: "soon" },
      { ...sound, status: "teleported", status_detail: null },
      sound,
    ];
    const { events, warnings } = readMessage({ ...tracker, tracking_details: scans });
    expect(events.slice(0, 3).map(({ milestone, at }) => [milestone, at !== null])).toEqual([
      ["in_transit", false],
      ["unknown", true],
      ["in_transit", true],
    ]);
    expect(warnings).toEqual([
      "tracking_details[0] is not an object, and was left out.",
      'tracking_details[1].datetime is "soon", not a time, and was left out.',
      expect.stringContaining('Status "teleported" from "easypost" is unknown'),
      'A scan with the status "in_transit" has no date.',
    ]);
  });

  test("a tracking number that has lost digits as a JSON number is not used", () => {
    const text = JSON.stringify(track).replace('"T-1"', "9400100000000000000001");
    const { events, warnings } = readMessage(text);
    expect(events[0].references).toEqual([]);
    expect(warnings[0]).toContain("tracking_number is not text");
  });

  test.each([
    [
      "easypost",
      { object: "Event", description: "refund.successful", result: { object: "Refund" } },
    ],
    [
      "shippo",
      { event: "transaction_created", data: { tracking_number: "T", tracking_status: "UNKNOWN" } },
    ],
    [
      "terminal49",
      { data: { type: "webhook_notification", attributes: { event: "document.extracted" } } },
    ],
  ])("another kind of webhook from %s is no error", (format, message) => {
    expect(readMessage(message)).toEqual({
      format,
      events: [],
      warnings: [expect.stringContaining("was ignored")],
    });
  });

  test("test traffic is marked", () => {
    expect(summaryOf(tracker).isTest).toBe(false);
    expect(summaryOf({ ...tracker, mode: "test" }).isTest).toBe(true);
    expect(summaryOf({ ...webhook("shippo"), test: true }).isTest).toBe(true);
  });
});

describe("DCSA", () => {
  const [, arrival] = webhook("dcsa", "onTime");
  const [delivery] = webhook("dcsa", "delivery");
  const [hold] = webhook("dcsa", "customsHold");

  test("a list, a wrapped list and a lone event read alike", () => {
    expect(readMessage({ events: [arrival] })).toEqual(readMessage([arrival]));
    expect(readMessage(arrival)).toEqual(readMessage([arrival]));
  });

  test("only an estimated arrival is an ETA", () => {
    const others = [
      { ...arrival, eventClassifierCode: "PLN" },
      { ...arrival, eventClassifierCode: "ACT" },
      { ...arrival, transportEventTypeCode: "DEPA" },
    ];
    const { events } = readMessage([arrival, ...others]);
    expect(events.map(({ eta }) => eta !== null)).toEqual([true, false, false, false]);
  });

  test("a port is not the destination if the goods arrive elsewhere later", () => {
    const relay = {
      ...arrival,
      eventDateTime: "2027-03-20T08:00:00+08:00",
      transportCall: { UNLocationCode: "SGSIN" },
    };
    const { events } = readMessage([arrival, relay]);
    expect(events.map(({ eta }) => eta.place.isDestination)).toEqual([null, false]);
  });

  test("only a laden box that was really dropped at the customer's is delivered", () => {
    const { events } = readMessage([
      delivery,
      { ...delivery, emptyIndicatorCode: "EMPTY" },
      { ...delivery, eventClassifierCode: "EST" },
      { ...delivery, eventClassifierCode: undefined },
      { ...delivery, transportCall: { facilityTypeCode: "POTE" } },
    ]);
    expect(events.map(isDelivery)).toEqual([true, false, false, false, false]);
  });

  test("a full box that leaves the shipper lifts no hold", () => {
    const { events } = readMessage({ ...delivery, equipmentEventTypeCode: "GTOT" });
    expect(events).toMatchObject([{ milestone: "picked_up", releases: [] }]);
  });

  test("an empty box that comes to the shipper has not come back", () => {
    const gateIn = { ...delivery, equipmentEventTypeCode: "GTIN", emptyIndicatorCode: "EMPTY" };
    const atDepot = { ...gateIn, transportCall: { facilityTypeCode: "DEPO" } };
    const { events } = readMessage([gateIn, atDepot]);
    expect(events.map(({ milestone }) => milestone)).toEqual(["pre_transit", "empty_returned"]);
  });

  test.each([
    ["HOLD", "TRD", "hold"],
    ["VOID", "TRD", null],
    ["REJE", "BKG", "cancelled"],
  ])("%s of a %s is %s", (shipmentEventTypeCode, documentTypeCode, exception) => {
    expect(summaryOf({ ...hold, shipmentEventTypeCode, documentTypeCode }).exception).toBe(
      exception,
    );
  });

  test.each([
    [[{ metadata: { eventID: "1" }, payload: { eventClassifierCode: "ACT" } }]],
    [{ events: [{ eventID: "1", eventClassification: { eventClassifier: "ESTIMATED" } }] }],
  ])("3.0 is refused by name (%#)", (message) => {
    expect(() => readMessage(message)).toThrow("DCSA Track & Trace 3.0");
  });
});

describe("Terminal49", () => {
  const container = (attributes, ofShipment = {}) => ({
    data: {
      id: "c",
      type: "container",
      attributes: { number: "EXMU4410273", ...attributes },
      relationships: { shipment: { data: { id: "s", type: "shipment" } } },
    },
    included: [
      { id: "s", type: "shipment", attributes: { bill_of_lading_number: "BL-1", ...ofShipment } },
    ],
  });
  const hold = (name, status = "hold") => ({ name, status });
  const atPort = { port_of_discharge_locode: "NLRTM", pod_eta_at: "2027-04-05T08:00:00Z" };

  test("each kind of hold in force is reported, and a pending one is not", () => {
    const kinds = (...holds) =>
      readMessage(container({ holds_at_pod_terminal: holds })).events.map((each) => each.exception);
    expect(kinds(hold("freight"), hold("USDA"), hold("customs"))).toEqual(["customs_hold", "hold"]);
    expect(kinds(hold("customs", "pending"))).toEqual([null]);
    expect(kinds(hold("quarantine"))).toEqual(["hold"]);
  });

  test("an empty list of holds releases nothing until the box is free to go", () => {
    expect(summaryOf(container({ holds_at_pod_terminal: [] })).releases).toEqual([]);
    expect(summaryOf(container({ available_for_pickup: true })).releases).toContain("customs_hold");
  });

  test("a hold inland is not dated by the day on which the box left its port", () => {
    const held = { pod_full_out_at: "2027-04-06T08:00:00Z", ind_facility_holds: [hold("customs")] };
    expect(summaryOf(container(held))).toMatchObject({ exception: "customs_hold", at: null });
  });

  test.each([
    ["NLRTM", true],
    ["CNSHA", false],
  ])("a full box that leaves %s is at its destination: %s", (location_locode, isDestination) => {
    const { data, included } = container({}, atPort);
    const out = {
      type: "raw_event",
      attributes: { event: "full_out", timestamp: "2027-04-06T08:00:00Z", location_locode },
      relationships: { container: { data: { id: "c", type: "container" } } },
    };
    const { events } = readMessage({ data: [out], included: [data, ...included] });
    expect(events[0].place).toMatchObject({ isDestination });
  });

  test("one of two customs holds ending is no release", () => {
    const message = webhook("terminal49", "customsRelease");
    const changed = [[hold("customs"), hold("USDA")], [hold("USDA")]];
    message.included[0].attributes.changeset.holds_at_pod_terminal = changed;
    expect(readMessage(message).events[0]).toMatchObject({
      exception: "customs_hold",
      releases: [],
    });
  });

  test("a time with no zone beside it is only labelled UTC", () => {
    const etaOf = (shipment) => summaryOf(container({}, shipment)).eta.time.iso;
    expect(etaOf(atPort)).toBe("2027-04-05T08:00:00");
    expect(etaOf({ ...atPort, pod_timezone: "Europe/Amsterdam" })).toBe("2027-04-05T08:00:00Z");
  });

  test("a port's ETA is not the inland destination's", () => {
    const summary = summaryOf(container({}, { ...atPort, destination_locode: "DEDUI" }));
    expect(summary.eta.place).toMatchObject({ locode: "NLRTM", isDestination: false });
    expect(valuesOf(summary)).toEqual(["BL-1", "EXMU4410273"]);
  });

  test("a new estimate is not contradicted by the older one that its shipment still shows", () => {
    const message = webhook("terminal49", "onTime");
    Object.assign(message.included[0].attributes, {
      event: "shipment.estimated.arrival",
      estimated_timestamp: "2027-04-20T08:00:00Z",
      location_locode: "NLRTM",
    });
    const etas = readMessage(message).events.flatMap(({ eta }) => eta?.time.iso ?? []);
    expect(etas).toEqual(["2027-04-20T08:00:00Z"]);
  });
});
