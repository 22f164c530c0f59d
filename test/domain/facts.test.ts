import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { foldShipment } from "../../src/domain/facts/fold.ts";
import { withoutImport } from "../../src/domain/facts/undo.ts";
import { loadAt } from "../../src/domain/tracking/loads.ts";
import { delivered, said, tracked } from "../tracking/story.ts";
import {
  ended,
  line,
  logBehind,
  on,
  opensCase,
  personSays,
  reported,
  riskOf,
  sheetSays,
  shipment,
  usd,
} from "./story.ts";

const etaOf = (known) => known.eta?.eta.iso ?? null;
const idsOf = (known) => known.lines.map(({ id }) => id);
const forwarder = { feed: "Forwarder" };
const box = (value) => ({ type: "container", value });

test("the same statements in any order make the same shipment", () => {
  const day = fc.integer({ min: 10, max: 16 });
  const row = fc
    .tuple(fc.constantFrom(10, 20), day, fc.constantFrom("A", "B"), fc.constantFrom(0, 5, 20))
    .map(([units, promise, item, unitsDelivered]) =>
      line(units, promise, { item, unitsDelivered }),
    );
  const step = fc.oneof(
    fc
      .tuple(
        fc.constantFrom("ERP", "Forwarder"),
        fc.option(day),
        fc.array(row, { minLength: 1, maxLength: 3 }),
        day,
      )
      .map(([feed, eta, lines, number]) => (known) => {
        const fields = { eta: eta && on(eta), lines, identifiers: [box(`BOX${number}`)] };
        return sheetSays(known, fields, { feed });
      }),
    day.map((eta) => (known) => reported(known, { eta: on(eta) })),
    fc
      .constantFrom({ exception: "hold" }, { cleared: "hold" }, { exception: "rollover" })
      .map((report) => (known) => reported(known, report)),
    fc
      .constantFrom("delivered", "cancelled", "reinstated")
      .map((outcome) => (known) => ended(known, { outcome })),
  );
  const shuffledStory = fc.array(step, { maxLength: 10 }).chain((steps) => {
    const known = steps.reduce((before, take) => take(before), shipment());
    const { statements } = logBehind(known);
    return fc.tuple(
      fc.constant(known),
      fc.shuffledSubarray(statements, { minLength: statements.length }),
    );
  });

  const property = fc.property(shuffledStory, ([known, statements]) => {
    const stored = JSON.parse(JSON.stringify(statements));
    expect(foldShipment("S-1", { ...logBehind(known), statements: stored })).toEqual(known);
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
});

describe("a feed", () => {
  test("erases nothing by leaving it blank", () => {
    const terms = { item: "Pumps", customer: "Example", value: usd(900) };
    const first = shipment({ origin: "Busan", eta: on(12), lines: [line(10, 14, terms)] });
    const second = sheetSays(first, { lines: [line(25, 20, { item: "Pumps" })] });
    expect(second).toMatchObject({
      origin: "Busan",
      lines: [{ id: "L1", ...line(25, 20, terms) }],
    });
    expect(etaOf(second)).toBe("2027-01-12");
  });

  test("says nothing new by spelling the same dates another way", () => {
    const first = shipment({ eta: on(12) });
    const respelled = [{ units: 240, promisedBy: { ...on(14), raw: "14-Jan-27" } }];
    expect(sheetSays(first, { eta: { ...on(12), raw: "12/1/27" }, lines: respelled })).toBe(first);
  });

  test("cannot undo later news by repeating itself, however much news there has been", () => {
    let known = shipment({ eta: on(12) });
    for (let count = 0; count < 80; count += 1)
      known = reported(known, { eta: on(20 + (count % 2)) });
    expect(etaOf(sheetSays(known, { eta: on(12) }))).toBe("2027-01-21");
    expect(etaOf(sheetSays(known, { eta: on(13) }))).toBe("2027-01-13");
  });

  test.each([
    ["an export that looks like a new feed", { feed: "ERP with another column" }],
    ["a file that was imported before", { feed: "Forwarder", isReplay: true }],
  ])("brings no old good news back as %s", (_, intake) => {
    const late = sheetSays(shipment({ eta: on(8) }), { eta: on(25) }, forwarder);
    expect(etaOf(sheetSays(late, { eta: on(8) }, intake))).toBe("2027-01-25");
    expect(etaOf(sheetSays(late, { eta: on(28) }, intake))).toBe("2027-01-28");
  });

  test("calls off its replayed alarm with its usual word, and nobody else's", () => {
    const onTime = sheetSays(shipment({ eta: on(25) }), { eta: on(8) });
    const replayed = (known) => sheetSays(known, { eta: on(25) }, { isReplay: true });
    expect(etaOf(sheetSays(replayed(onTime), { eta: on(8) }))).toBe("2027-01-08");

    const warned = reported(onTime, { eta: on(20) });
    expect(etaOf(sheetSays(replayed(warned), { eta: on(8) }))).toBe("2027-01-20");
  });

  test("hides no worse news behind a replay, when what came between them is undone", () => {
    const worst = shipment({ eta: on(28), lines: [line(300, 10)] });
    const best = sheetSays(worst, { eta: on(8), lines: [line(200, 14)] });
    const old = { eta: on(20), lines: [line(240, 12)] };
    const log = logBehind(sheetSays(best, old, { isReplay: true }));
    const statements = log.statements.filter(({ revision }) => revision !== best.revision);
    const undone = foldShipment("S-1", { ...log, statements });
    expect([etaOf(undone), undone.lines]).toMatchObject(["2027-01-28", [line(300, 10)]]);
  });

  test("takes no delivery back by a replay that lists a dropped line again", () => {
    const [kept, part] = [line(10, 14), line(100, 20, { unitsDelivered: 40 })];
    const dropped = sheetSays(shipment({ lines: [kept, part] }), { lines: [kept] });
    const old = { lines: [kept, { ...part, unitsDelivered: 0 }] };
    expect(sheetSays(dropped, old, { isReplay: true }).lines[1].partDelivered.units).toBe(40);
  });

  test("drops no line by a replay, even one that another feed has dropped", () => {
    const [kept, late] = [line(10, 14), line(100, 20)];
    const inBoth = sheetSays(shipment({ lines: [kept, late] }), { lines: [kept, late] }, forwarder);
    const inOne = sheetSays(inBoth, { lines: [kept] }, forwarder);
    expect(sheetSays(inOne, { lines: [kept] }, { isReplay: true }).lines).toHaveLength(2);
    expect(sheetSays(inOne, { lines: [kept] }).lines).toHaveLength(1);
  });

  test("corrects its own identifiers, and leaves another's", () => {
    const first = shipment({ identifiers: [box("WRONG")] });
    const both = sheetSays(first, { identifiers: [box("THEIRS")] }, forwarder);
    expect(sheetSays(both, { identifiers: [box("RIGHT")] }).identifiers).toEqual([
      box("THEIRS"),
      box("RIGHT"),
    ]);
  });

  test("that withdraws its ETA does not bring back the older one that it had replaced", () => {
    const late = sheetSays(shipment({ eta: on(8) }), { eta: on(25) }, forwarder);
    const withdrawn = sheetSays(late, { eta: null }, forwarder);
    expect([etaOf(withdrawn), opensCase(withdrawn)]).toEqual([null, true]);
    expect(etaOf(sheetSays(late, { eta: null }))).toBe("2027-01-25");
  });

  test("can withdraw a first ETA that agreed with one worked out from a port", () => {
    const first = shipment({ destination: "Leeds", onwardDays: 4, eta: on(12) });
    const viaPort = reported(first, { eta: on(8), etaPlace: "Felixstowe" });
    const agreed = sheetSays(viaPort, { eta: on(12) }, forwarder);
    expect(etaOf(sheetSays(agreed, { eta: null }, forwarder))).toBeNull();
  });

  test("that blanks a revised ETA does not bring back the original", () => {
    const revised = shipment({ originalEta: on(8), eta: on(25) });
    expect(etaOf(sheetSays(revised, { originalEta: on(8) }))).toBe("2027-01-25");
  });
});

test("a person's correction holds until a feed says something new about that field", () => {
  const rows = [line(240, 20)];
  const corrected = personSays(shipment({ lines: rows }), {
    lines: { L1: { promisedBy: on(10) } },
  });
  expect(sheetSays(corrected, { lines: [line(200, 20)] }).lines).toMatchObject([line(200, 10)]);
  expect(sheetSays(corrected, { lines: [line(240, 22)] }).lines).toMatchObject([line(240, 22)]);
});

describe("sources disagree", () => {
  const [onTime, late] = [shipment({ eta: on(12) }), shipment({ eta: on(20) })];
  const aWeekOn = { ...forwarder, at: "2027-01-11T09:00:00.000Z" };

  test.each([
    [
      "when good news follows another's fresh warning",
      sheetSays(late, { eta: on(12) }, forwarder),
      true,
    ],
    ["not once that warning is old", sheetSays(late, { eta: on(12) }, aWeekOn), false],
    ["not when bad news is simply newer", sheetSays(onTime, { eta: on(20) }, forwarder), false],
    [
      "not on dates that miss the same promises",
      sheetSays(late, { eta: on(18) }, forwarder),
      false,
    ],
    ["not once a person has ruled", reported(late, { eta: on(12) }), false],
  ])("%s", (_, known, expected) => expect(known.sourcesDisagree).toBe(expected));
});

describe("a line keeps its id", () => {
  const [pumps, seals] = [line(10, 14, { item: "Pumps" }), line(5, 20, { item: "Seals" })];

  test("when rows are sorted, changed, dropped and listed again", () => {
    const first = shipment({ lines: [pumps, seals] });
    const changed = sheetSays(first, { lines: [{ ...seals, units: 7 }] });
    expect(changed.lines).toMatchObject([{ id: "L2", units: 7 }]);
    expect(idsOf(sheetSays(changed, { lines: [seals, pumps] }))).toEqual(["L2", "L1"]);
  });

  test("by the feed's own number, among lines that look alike", () => {
    const numbered = (lineNumber) => ({ ...pumps, lineNumber });
    const first = shipment({ lines: [numbered("10"), numbered("20")] });
    expect(idsOf(sheetSays(first, { lines: [numbered("20")] }))).toEqual(["L2"]);
  });

  test("by the number that another feed gave it, unless the two count differently", () => {
    const numbered = (lineNumber, row = pumps) => ({ ...row, lineNumber });
    const first = shipment({ lines: [numbered("1"), numbered("2")] });
    const same = sheetSays(first, { lines: [numbered("2"), numbered("1")] }, forwarder);
    expect(same.lines).toMatchObject([
      { id: "L2", lineNumber: "2" },
      { id: "L1", lineNumber: "1" },
    ]);

    const ours = shipment({ lines: [numbered("1"), numbered("2", seals)] });
    const theirs = { lines: [numbered("1", seals), numbered("2")] };
    expect(idsOf(sheetSays(ours, theirs, { ...forwarder, carried: ["L1"] }))).toEqual(["L2", "L1"]);
  });

  test("when a feed's first word on its promise was too old to count", () => {
    const corrected = personSays(shipment({ lines: [pumps] }), {
      lines: { L1: { promisedBy: on(10) } },
    });
    const both = sheetSays(corrected, { lines: [pumps] }, forwarder);
    expect(idsOf(sheetSays(both, { lines: [pumps] }, forwarder))).toEqual(["L1"]);
  });

  test("while another feed awaits it, when other goods with no name take its row", () => {
    const both = sheetSays(shipment(), {}, forwarder);
    const replaced = sheetSays(both, { lines: [line(50, 28)] });
    expect(replaced.lines).toMatchObject([line(240, 14), line(50, 28)]);
  });

  test("when a feed catches up with its promise after it was delivered", () => {
    const both = sheetSays(shipment({ lines: [pumps] }), { lines: [pumps] }, forwarder);
    const moved = { lines: [{ ...pumps, promisedBy: on(10) }] };
    const come = ended(sheetSays(both, moved), { outcome: "delivered" });
    expect(idsOf(sheetSays(come, moved, forwarder))).toEqual(["L1"]);
  });

  test.each([
    ["flown", shipment({ lines: [pumps, pumps] }), { carried: ["L1"] }],
    ["delivered", shipment({ lines: [{ ...pumps, deliveredAt: on(3) }, pumps] }), {}],
  ])("and of two alike, the one that leaves the export is the one that was %s", (_, first, how) => {
    expect(idsOf(sheetSays(first, { lines: [pumps] }, how))).toEqual(["L2"]);
  });

  test("but a back order does not inherit the delivery of the line that it replaces", () => {
    const first = shipment({ lines: [{ ...pumps, deliveredAt: on(3) }] });
    const backOrder = line(4, 20, { item: "Pumps" });
    expect(sheetSays(first, { lines: [backOrder] }).lines).toEqual([{ id: "L2", ...backOrder }]);
  });

  test("while any feed lists it, under whatever name", () => {
    const theirs = [
      { ...pumps, item: "Machinery" },
      { ...seals, item: "Parts" },
    ];
    const both = sheetSays(shipment({ lines: [pumps, seals] }), { lines: theirs }, forwarder);
    expect(idsOf(sheetSays(both, { lines: [seals] }))).toEqual(["L1", "L2"]);
  });

  test("and one row for the whole shipment does not double its goods, whichever comes first", () => {
    const [whole, itemised] = [{ lines: [line(15, 20)] }, { lines: [pumps, seals] }];
    const wholeSecond = sheetSays(shipment(itemised), whole, forwarder);
    const wholeFirst = sheetSays(sheetSays(null, whole, forwarder), itemised);
    for (const known of [wholeSecond, wholeFirst]) {
      const again = sheetSays(sheetSays(known, whole, forwarder), itemised);
      expect(again.lines).toMatchObject([pumps, seals]);
    }
  });
});

test("no ETA answers a return to the sender, and a person can clear it", () => {
  const turnedBack = said(2, { exception: "delivery_failed", isReturn: true });
  const returning = tracked(shipment({ eta: on(12) }), [turnedBack]);
  const withEta = sheetSays(returning, { eta: on(11) });
  expect(riskOf(withEta).units).toBe(240);
  expect(riskOf(reported(withEta, { cleared: "delivery_failed" })).units).toBe(0);
});

test("a delivery long after one load was due, and long before the next, ends neither unasked", () => {
  const dueOn = (day) => shipment({ lines: [line(10, day)] });
  const [last, next] = [dueOn("2026-12-14"), dueOn(30)];
  expect(loadAt(said(4, delivered), last, [next])).toBe("perhaps");
  expect(loadAt(said(4, delivered), last, [])).toBe("this");
});

test("a cancelled load's events do not pass to the container's last load", () => {
  const last = shipment({ lines: [line(10, "2026-12-01")] });
  const next = ended(shipment(), { outcome: "cancelled" });
  expect(loadAt(said(3), last, [next])).toBe("another");
});

describe("an undone import leaves standing", () => {
  const source = { kind: "feed", id: "ERP", name: "ERP" };
  function passedOn(facts, ...later) {
    const statement = { id: "2.1", source, importId: "undone", shipment: facts };
    const imports = later.map((shipment, index) => ({ importId: `${index}`, said: { shipment } }));
    const { stated } = withoutImport("undone", { statements: [statement] }, imports);
    return stated.map(({ shipment }) => shipment);
  }

  test("what a later file repeated, though an old file came in between", () => {
    const [late, old] = [{ eta: { time: on(25) } }, { eta: { time: on(8) } }];
    expect(passedOn(late, old, late)).toEqual([late]);
  });

  test("what a later file repeated, though a replay had raised an alarm in between", () => {
    const [usual, old] = [{ eta: { time: on(8) } }, { eta: { time: on(25) } }];
    const statements = [
      { id: "2.1", source, importId: "undone", shipment: usual },
      { id: "3.1", source, importId: "replay", isReplay: true, shipment: old },
    ];
    const later = [
      { importId: "replay", said: { shipment: old } },
      { importId: "next", said: { shipment: usual } },
    ];
    const { stated } = withoutImport("undone", { statements }, later);
    expect(stated).toMatchObject([{ importId: "next", shipment: usual }]);
  });

  test("a shipment's return, if a later file lists it too", () => {
    expect(passedOn({ returned: 2 }, {})).toEqual([{ returned: 2 }]);
    expect(passedOn({ returned: 2 })).toEqual([]);
  });
});

describe("late goods stay in sight", () => {
  const late = shipment({ eta: on(25) });
  const deliveredRow = { lines: [line(240, 14, { deliveredAt: on(3) })] };

  test.each([
    ["a wrong delivery", deliveredRow, { lines: [line(240, 14, { deliveredAt: null })] }],
    [
      "a wrong stock cover",
      { lines: [line(240, 14, { stockCover: 240 })] },
      { lines: [line(240, 14, { stockCover: 0 })] },
    ],
  ])("when mending %s makes the file what it was before", (_, wrong, mended) => {
    expect(opensCase(sheetSays(late, wrong))).toBe(false);
    expect(opensCase(sheetSays(sheetSays(late, wrong), mended, { isReplay: true }))).toBe(true);
  });

  test("when two sheets with the same columns take turns", () => {
    const says = (known, day, fileSeries) =>
      sheetSays(known, { eta: on(day) }, { fileSeries, alternatesFileSeries: true });
    const slipped = says(says(says(null, 8, "forwarder"), 8, "erp"), 25, "forwarder");
    expect(etaOf(says(slipped, 8, "erp"))).toBe("2027-01-25");
  });

  test("when a second feed repeats a delivery that a person has taken back", () => {
    const takenBack = ended(sheetSays(late, deliveredRow), { outcome: "reinstated" });
    expect(opensCase(sheetSays(takenBack, deliveredRow, forwarder))).toBe(true);
  });

  test("when the feed that gives one row for the shipment brings its promise forward", () => {
    const whole = shipment({ eta: on(18), lines: [line(100, 20)] });
    const itemised = sheetSays(whole, { lines: [line(60, 20), line(40, 20)] }, forwarder);
    expect(opensCase(itemised)).toBe(false);
    expect(opensCase(sheetSays(itemised, { lines: [line(100, 10)] }))).toBe(true);
  });

  test("when the feed drops the only line that a person had not removed", () => {
    const [first, second] = [line(10, 14), line(5, 20)];
    const both = shipment({ eta: on(25), lines: [first, second] });
    const removed = personSays(both, { lines: { L1: { listing: "removed" } } });
    expect(sheetSays(removed, { lines: [first] }).lines).toMatchObject([first]);
  });

  test("when an ETA is withdrawn, and all that is left echoes an older one", () => {
    const revised = sheetSays(
      sheetSays(null, { eta: on(10) }, forwarder),
      { eta: on(6) },
      forwarder,
    );
    const echoed = sheetSays(revised, { eta: on(10) });
    expect(opensCase(sheetSays(echoed, { eta: null }, forwarder))).toBe(true);
  });

  test("when a replay withdraws an ETA, and a newer one at a port is all that is left", () => {
    const inland = shipment({ eta: on(24), destination: "Leeds" });
    const atPort = reported(inland, { eta: on(8), etaPlace: "Felixstowe" });
    expect(etaOf(sheetSays(atPort, { eta: null }, { isReplay: true }))).toBe("2027-01-24");
  });
});
