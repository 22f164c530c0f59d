import { describe, expect, test } from "vitest";
import { historyOf, withScansJoined } from "../../src/domain/tracking/history.ts";
import { bound, delivered, eta, on, place, rotterdam, said, tracked } from "./story.ts";

const [shanghai, singapore] = [place("Shanghai", "CNSHA"), place("Singapore", "SGSIN")];
const step =
  (milestone) =>
  (day, where = rotterdam, fields = {}) =>
    said(day, { milestone, place: where, ...fields });
const [givenOut, loaded, landed] = ["pre_transit", "loaded", "discharged"].map(step);
const [gatedOut, emptied, completed] = ["gate_out", "empty_returned", "completed"].map(step);
/** A container's return that is not said to be full or empty. */
const returned = (day) => emptied(day, rotterdam, { isReturn: true });
const trouble = (day, exception, clock = "12:00Z") => said(day, { exception, at: on(day, clock) });

const nowhere = { destination: undefined };
const duisburg = place("Duisburg", "DEDUI");
const inland = { destination: "Duisburg" };
const dueInMarch = {
  lines: bound().lines.map((line) => ({ ...line, promisedBy: { ...on(1), iso: "2027-03-01" } })),
};

describe("with no word of a delivery, goods", () => {
  test.each([
    ["leave the terminal at their destination", [landed(3), gatedOut(4), emptied(8)], {}, 4],
    ["go inland and their box comes back", [landed(3), gatedOut(4), emptied(8)], inland, 8],
    ["have only their box's return", [emptied(8)], {}, 8],
    ["are out, and their box takes a new load", [landed(3), emptied(5), loaded(9)], inland, 5],
    ["land, and their box is returned", [landed(3), returned(8)], inland, 8],
    ["leave a port, with no destination known", [landed(3), gatedOut(4)], nowhere, 4],
    [
      "leave the terminal of a ship that came early",
      [said(1, eta(9)), landed(3), gatedOut(4)],
      {},
      4,
    ],
    ["leave a second terminal", [landed(3), gatedOut(4), landed(5), gatedOut(20)], {}, 20],
    ["have their box back in town, despite an old ETA", [said(1, eta(25)), emptied(8)], {}, 8],
    ["are left by the truck", [completed(4)], {}, 4],
    ["were late", [said(1, { exception: "delay", ...eta(20) }), landed(19), gatedOut(21)], {}, 21],
  ])("have come when they %s", (_, events, fields, day) => {
    const shipment = tracked(bound(fields), events);
    expect(shipment).toMatchObject({ deliveredAt: on(day, "12:00Z"), exceptions: [] });
  });

  test.each([
    ["leave a port short of their destination", [landed(3), gatedOut(4)], inland],
    ["leave a terminal on the way", [landed(3, singapore), gatedOut(4, singapore)], {}],
    ["are only expected out", [landed(3), gatedOut(4, rotterdam, { certainty: "estimated" })], {}],
    ["meet trouble outside the gate", [landed(3), gatedOut(4), trouble(5, "delivery_failed")], {}],
    ["never used their box", [givenOut(1, shanghai), emptied(2, shanghai)], {}],
    [
      "are moved to another box on the way",
      [said(1, eta(25)), landed(3, singapore), emptied(5, singapore)],
      {},
    ],
    [
      "wait for a box that has brought a load to their origin",
      [landed(1, shanghai), emptied(3, shanghai)],
      { origin: "Shanghai" },
    ],
    [
      "set out in a box that has just been emptied",
      [landed(1, singapore), emptied(3, singapore), givenOut(6, shanghai)],
      dueInMarch,
    ],
    [
      "change terminals on the way to an unknown destination",
      [landed(3, singapore), gatedOut(4, singapore), loaded(5, singapore)],
      nowhere,
    ],
    ["are expected in another town", [said(1, eta(20, duisburg)), landed(3), gatedOut(4)], nowhere],
    ["are seen in another town", [landed(3), gatedOut(4), step("arrived")(6, duisburg)], nowhere],
    ["are expected at the door later", [landed(3), gatedOut(4), said(5, eta(20))], {}],
    ["are still on the van", [landed(3), gatedOut(4), step("out_for_delivery")(20)], {}],
    ["go on from the port", [landed(3), gatedOut(4)], { destination: "Duisburg via Rotterdam" }],
    [
      "go to a state that has the port's name",
      [landed, gatedOut].map((it, day) => it(day + 3, place("New York", "USNYC"))),
      { destination: "Buffalo, New York" },
    ],
    ["are weeks from their ETA when their box is back", [said(1, eta(25)), emptied(3, null)], {}],
    [
      "stay with customs when their box is back",
      [landed(3), gatedOut(4), trouble(5, "customs_hold"), emptied(8)],
      {},
    ],
    ["are received at their origin", [completed(2, shanghai)], { origin: "Shanghai" }],
    ["are received on the way", [said(1, eta(20)), completed(4, singapore)], {}],
    ["are short", [landed(3), trouble(4, "shortage"), emptied(8)], {}],
    ["are lost", [trouble(2, "loss"), emptied(8)], {}],
    ["were turned away", [trouble(4, "delivery_failed", "11:00Z"), completed(4)], {}],
    ["stay on the truck", [completed(4, singapore), step("in_transit")(5)], {}],
  ])("have not come when they %s", (_, events, fields) => {
    expect(tracked(bound(fields), events).deliveredAt).toBeUndefined();
  });
});

describe("a container's return", () => {
  test("does not undo its delivery", () => {
    const shipment = tracked(bound(), [trouble(1, "hold"), said(4, delivered), returned(8)]);
    expect(shipment).toMatchObject({ deliveredAt: on(4, "12:00Z"), exceptions: [] });
  });

  test.each([
    ["never landed", [loaded(3, shanghai)]],
    ["were refused entry", [landed(3), trouble(4, "customs_hold")]],
  ])("is that of the goods if they %s", (_, before) => {
    const { deliveredAt, exceptions } = tracked(bound(), [...before, returned(8)]);
    expect(deliveredAt).toBeUndefined();
    expect(exceptions).toContainEqual(expect.objectContaining({ isReturn: true }));
  });
});

test("a part delivery is no delivery until the rest has come", () => {
  const part = [trouble(4, "shortage", "11:30Z"), said(4, delivered), completed(4)];
  expect(tracked(bound(), part)).toMatchObject({ exceptions: [{ kind: "shortage" }] });
  expect(tracked(bound(), part).deliveredAt).toBeUndefined();

  const rest = said(6, { ...delivered, releases: ["shortage"] });
  expect(tracked(bound(), [...part, rest]).deliveredAt).toEqual(on(6, "12:00Z"));
});

describe("a scan that comes twice", () => {
  const shown = (...scans) =>
    withScansJoined(historyOf(scans, "UTC")).map(({ event }) => [event.place, event.text]);
  const [text, shouted] = [{ untrusted: "Departed" }, { untrusted: "DEPARTED" }];

  test("is one event, with all that either says", () => {
    expect(shown(said(2, { text }), said(2, { place: rotterdam }))).toEqual([[rotterdam, text]]);
    expect(shown(said(2, { text }), said(2, { text: shouted }))).toHaveLength(1);
  });

  test("is not two scans in different places, or at different times", () => {
    expect(shown(said(2, { place: singapore }), said(2, { place: rotterdam }))).toHaveLength(2);
    expect(shown(said(2), said(3))).toHaveLength(2);
  });
});
