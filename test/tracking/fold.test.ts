import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exceptionKinds } from "../../src/domain/case/shipment.ts";
import { statedTime } from "../../src/domain/time.ts";
import { isTheDestination } from "../../src/domain/tracking/places.ts";
import { personSays, riskOf } from "../domain/story.ts";
import {
  bound,
  container,
  delivered,
  eta,
  on,
  place,
  rotterdam,
  said,
  sailing,
  tracked,
} from "./story.ts";

const folded = (events, fields = {}) => tracked(bound(fields), events);
const etaOf = (shipment) => shipment.eta?.eta.iso;
const kindsOf = (shipment) => shipment.exceptions.map(({ kind }) => kind);
const singapore = place("Singapore", "SGSIN");
const [a, b] = [container("TSTU0000011"), container("TSTU0000022")];

test("the same events in any order, any number of times, in any batches, give the same shipment", () => {
  const day = fc.integer({ min: 1, max: 5 });
  const maybe = (arbitrary) => fc.oneof(fc.constant({}), arbitrary);
  const parts = [
    maybe(
      fc
        .tuple(
          fc.integer({ min: 12, max: 16 }),
          fc.constantFrom(rotterdam, singapore, place(null, "ZZAAA")),
        )
        .map((it) => eta(...it)),
    ),
    maybe(fc.record({ exception: fc.constantFrom(...exceptionKinds) })),
    maybe(fc.record({ releases: fc.subarray(["customs_hold", "hold", "loss"]) })),
    maybe(fc.tuple(fc.constantFrom("TERN", "PETREL"), fc.option(day)).map((it) => sailing(...it))),
    maybe(fc.record({ milestone: fc.constantFrom("loaded", "unknown", "arrived", "delivered") })),
    maybe(fc.record({ references: fc.subarray([a, b]) })),
    maybe(
      fc.record({
        sender: fc.constantFrom("LINE", "PORT"),
        senderEventId: fc.constantFrom(null, "1", "2"),
      }),
    ),
    maybe(
      fc.constantFrom(
        { at: null },
        { assertedAt: null },
        { at: null, assertedAt: null },
        { assertedAt: on(9) },
        { certainty: "estimated" },
      ),
    ),
  ];
  const event = fc
    .tuple(day, ...parts)
    .map(([when, ...fields]) => said(when, Object.assign({}, ...fields)));
  const tellings = fc.array(event, { minLength: 1, maxLength: 8 }).chain((events) => {
    const twice = [...events, ...events];
    return fc.tuple(fc.constant(events), fc.shuffledSubarray(twice, { minLength: twice.length }));
  });
  const start = fc.constantFrom(
    {},
    { eta: on(12) },
    { destination: undefined },
    { identifiers: [a, b] },
  );

  const property = fc.property(
    start,
    tellings,
    fc.integer({ min: 1, max: 3 }),
    (fields, [events, shuffled], batchSize) => {
      let stepwise = bound(fields);
      const stored = new Map();
      for (let from = 0; from < shuffled.length; from += batchSize) {
        for (const each of shuffled.slice(from, from + batchSize)) {
          if (!stored.has(each.id)) stored.set(each.id, each);
        }
        stepwise = tracked(stepwise, [...stored.values()]);
      }
      expect({ ...stepwise, revision: 0 }).toEqual({ ...folded(events, fields), revision: 0 });
    },
  );
  fc.assert(property, { seed: 6, numRuns: 400 });
}, 120_000);

describe("the ETA", () => {
  test("is the one said last, not the one that came last or the latest", () => {
    expect(etaOf(folded([said(3, eta(12)), said(2, eta(20))]))).toBe("2027-01-12");
  });

  test("is the later of two said at once", () => {
    expect(etaOf(folded([said(2, eta(20)), said(2, eta(12))]))).toBe("2027-01-20");
  });

  test("at a port on the way can make it later, and never earlier", () => {
    expect(etaOf(folded([said(2, eta(12)), said(3, eta(20, singapore))]))).toBe("2027-01-20");
    expect(etaOf(folded([said(2, eta(20)), said(3, eta(8, singapore))]))).toBe("2027-01-20");
    expect(etaOf(folded([said(5, eta(8, singapore))], { eta: on(20) }))).toBe("2027-01-20");
  });

  test("at the carrier's last port is short of the door when the goods go inland", () => {
    const lastPort = place("Rotterdam", "NLRTM", true);
    const { eta: claim } = folded([said(5, eta(13, lastPort))], { destination: "Venlo" });
    expect(claim.via).toMatchObject({ place: "Rotterdam", eta: on(13) });
  });

  test("that a carrier only repeats does not overrule a person's", () => {
    const corrected = personSays(
      tracked(bound(), [said(2, eta(12))]),
      { shipment: { eta: { time: on(20) } } },
      "2027-02-01T00:00:00.000Z",
    );
    const repeat = { ...said(2, eta(12)), id: "again", receivedAt: "2027-02-02T00:00:00.000Z" };
    const again = { ...repeat, assertedAt: statedTime("2027-02-02T00:00:00Z") };
    expect(etaOf(tracked(corrected, [said(2, eta(12)), again]))).toBe("2027-01-20");
  });

  test("is that of the furthest port when the shipment names no destination", () => {
    const events = [said(2, eta(20)), said(3, eta(8, singapore))];
    expect(etaOf(folded(events, { destination: undefined }))).toBe("2027-01-20");
  });

  test("of a carrier, said shortly before a feed's first, counts only if it is later", () => {
    expect(etaOf(folded([said(1, eta(20))], { eta: on(12) }))).toBe("2027-01-20");
    expect(etaOf(folded([said(1, eta(12))], { eta: on(20) }))).toBe("2027-01-20");
  });

  test.each([
    [place(null, "NLRTM"), "Rotterdam", true],
    [place("Rotterdam"), "NL RTM", true],
    [place("ROTTERDAM, NL"), "Port of Rotterdam", true],
    [place(null, "BEANR"), "Antwerp", true],
    [place("Göteborg"), "Goteborg, Sweden", true],
    [place("Rotterdam", null, false), "Rotterdam", true],
    [place("Venlo", null, true), "Warehouse 4", true],
    [place("Long Beach", "USLGB"), "Chicago, IL", false],
    [place(null, "SGSIN"), "Rotterdam", false],
    [place("Ham"), "Hamburg", false],
    [rotterdam, "Netherlands", null],
    [place(null, "ZZAAA"), "Rotterdam", null],
  ])("at %j is for %s: %s", (at, destination, expected) => {
    expect(isTheDestination(at, destination)).toBe(expected);
  });
});

describe("exceptions", () => {
  const [hold, release] = [{ exception: "customs_hold" }, { releases: ["customs_hold"] }];

  test.each([
    ["a release clears a hold", [said(2, hold), said(3, release)], []],
    ["even at the same minute", [said(2, hold), said(2, release)], []],
    ["but not a later one", [said(2, release), said(3, hold)], ["customs_hold"]],
    [
      "nor does a planned one",
      [said(2, hold), said(3, { ...release, certainty: "planned" })],
      ["customs_hold"],
    ],
    ["nor another kind", [said(2, { exception: "hold" }), said(3, release)], ["hold"]],
    [
      "a correction withdraws one",
      [said(2, { ...hold, senderEventId: "1" }), said(3, { senderEventId: "1" })],
      [],
    ],
    ["a delay is told by the ETA", [said(1, eta(12)), said(2, { exception: "delay" })], []],
    ["and stands where there is none", [said(2, { exception: "delay" })], ["delay"]],
  ])("%s", (_, events, kinds) => {
    expect(kindsOf(folded(events))).toEqual(kinds);
  });

  test("a failed delivery voids the ETA, and repeating that ETA is no answer", () => {
    const events = [said(1, eta(12)), said(2, { exception: "delivery_failed" }), said(3, eta(12))];
    expect(riskOf(folded(events))).toMatchObject({ eta: null, units: 240 });
    expect(kindsOf(folded([...events, said(4, eta(13))]))).toEqual([]);
  });
});

describe("a rollover", () => {
  const booked = said(1, sailing("TERN", 5));
  test.each([
    ["is another vessel that leaves later", [booked, said(2, sailing("PETREL", 9))], true],
    [
      "however the port is named",
      [booked, said(2, sailing("PETREL", 9, place("Shanghai, CN")))],
      true,
    ],
    [
      "or, with no departures, arrives later",
      [
        said(1, { ...sailing("TERN", null), ...eta(12) }),
        said(2, { ...sailing("PETREL", null), ...eta(20) }),
      ],
      true,
    ],
    ["is not the same vessel running late", [booked, said(2, sailing("Tern", 9))], false],
    ["nor a swap that leaves on time", [booked, said(2, sailing("PETREL", 5))], false],
    ["nor the next leg", [booked, said(2, sailing("PETREL", 9, singapore))], false],
    [
      "nor a new vessel once aboard",
      [
        said(1, { ...sailing("TERN", null), ...eta(12), milestone: "loaded" }),
        said(2, { ...sailing("PETREL", null), ...eta(20) }),
      ],
      false,
    ],
  ])("%s", (_, events, isRolled) => {
    expect(kindsOf(folded(events))).toEqual(isRolled ? ["rollover"] : []);
  });

  test("voids the ETA until a new one comes, and ends if that keeps the promise", () => {
    const events = [booked, said(1, eta(12)), said(2, sailing("PETREL", 9))];
    expect(riskOf(folded(events))).toMatchObject({ eta: null, units: 240 });
    expect(kindsOf(folded([...events, said(3, eta(20))]))).toEqual(["rollover"]);
    expect(kindsOf(folded([...events, said(3, eta(14))]))).toEqual([]);
  });
});

describe("delivery", () => {
  test.each([
    ["an estimate", { certainty: "estimated" }],
    ["another stop", { place: place("Venlo", null, false) }],
    ["goods that arrive damaged", { exception: "damage" }],
  ])("is not %s", (_, fields) => {
    expect(folded([said(2, { ...delivered, ...fields })]).deliveredAt).toBeUndefined();
  });

  test("ends the exceptions that came before it, and is dated by its scan", () => {
    const summary = { ...delivered, role: "summary", at: null };
    const shipment = folded([
      said(2, { exception: "damage" }),
      said(3, delivered),
      said(5, summary),
    ]);
    expect(shipment).toMatchObject({ deliveredAt: on(3, "12:00Z"), exceptions: [] });
  });
});

describe("with several containers", () => {
  const of = (box, fields) => ({ references: [box], ...fields });
  const both = (events) => folded(events, { identifiers: [a, b] });

  test("one's release does not clear the other's hold", () => {
    const events = [said(1, of(a, { exception: "hold" })), said(2, of(b, { releases: ["hold"] }))];
    expect(kindsOf(both(events))).toEqual(["hold"]);
    expect(kindsOf(both([...events, said(3, { releases: ["hold"] })]))).toEqual([]);
  });

  test("the last to arrive sets the ETA", () => {
    expect(etaOf(both([said(1, of(a, eta(20))), said(2, of(b, eta(12)))]))).toBe("2027-01-20");
  });

  test("the shipment is delivered only when all are", () => {
    const first = said(2, of(a, delivered));
    expect(both([first]).deliveredAt).toBeUndefined();
    const withNoCheckDigit = container(b.value.slice(0, -1));
    expect(both([first, said(3, of(withNoCheckDigit, delivered))]).deliveredAt).toEqual(
      on(3, "12:00Z"),
    );
  });
});

test("the other containers on a vessel's manifest do not keep a shipment undelivered", () => {
  const events = [
    said(1, { ...eta(13), references: [a, b] }),
    said(13, { ...delivered, references: [a] }),
  ];
  expect(folded(events, { identifiers: [a] }).deliveredAt).toEqual(on(13, "12:00Z"));
  expect(folded(events, { identifiers: [a, b] }).deliveredAt).toBeUndefined();
});
