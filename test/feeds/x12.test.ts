import { describe, expect, test } from "vitest";
import { isDelivery } from "../../src/domain/tracking/event.ts";
import { partnersSchema } from "../../src/feeds/tracking/options.ts";
import { x12 } from "../support/tracking-messages.ts";
import { readMessage, valuesOf } from "./tracking-support.ts";

const road = (...body) => x12("214", ["B10*PRO-1*S-1*BLUW", ...body]);
const status = (codes, when = "20270105*0900*ET") => `AT7*${codes}***${when}`;
const firstEvent = (message, options) => readMessage(message, options).events[0];

describe("214", () => {
  test("a delay is read whole", () => {
    const message = road("LX*1", status("SD*AO"), "MS1*Albany*NY", "K1*Snow on*the Thruway");
    expect(readMessage(message)).toEqual({
      format: "x12-214",
      warnings: [],
      events: [
        {
          format: "x12-214",
          sender: "BLUEWATER",
          senderEventId: null,
          role: "entry",
          isTest: false,
          references: [
            { type: "carrier_reference", value: "PRO-1" },
            { type: "shipment", value: "S-1" },
          ],
          code: "SD",
          reasonCode: "AO",
          milestone: "notice",
          certainty: "actual",
          at: {
            raw: "20270105 0900 ET",
            iso: "2027-01-05T09:00:00-05:00",
            precision: "time",
            zone: "-05:00",
          },
          assertedAt: {
            raw: "20270301 0900",
            iso: "2027-03-01T09:00:00",
            precision: "time",
            zone: null,
          },
          place: { name: "Albany, NY", locode: null, isDestination: null },
          eta: null,
          exception: "delay",
          releases: [],
          voyage: null,
          text: { untrusted: "Snow on the Thruway" },
        },
      ],
    });
  });

  test.each([
    ["20270705*0900*ET", "2027-07-05T09:00:00-04:00"],
    ["20270705*0900*ES", "2027-07-05T09:00:00-05:00"],
    ["20270105*0900*PD", "2027-01-05T09:00:00-07:00"],
    ["20270105*0900*NS", "2027-01-05T09:00:00-03:30"],
    ["20270105*0900*UT", "2027-01-05T09:00:00Z"],
    ["20270105*0900*08", "2027-01-05T09:00:00+08:00"],
    ["20270105*0900*13", "2027-01-05T09:00:00-12:00"],
    ["20270105*0900*20", "2027-01-05T09:00:00-05:00"],
    ["20270105*0900*LT", "2027-01-05T09:00:00"],
    ["270105*09003099", "2027-01-05T09:00:30"],
    ["20270105*2400", "2027-01-05T23:59:59"],
    ["20270105**ET", "2027-01-05"],
  ])("%s is %s", (when, iso) => {
    const { events, warnings } = readMessage(road(status("X6*NS", when)));
    expect([events[0].at.iso, warnings]).toEqual([iso, []]);
  });

  test.each([
    ["20270230*0900", undefined, "is not a date"],
    ["20270105*2561", "2027-01-05", "only its date was kept"],
    ["20270105*0900*QQ", "2027-01-05T09:00:00", "unknown zone"],
  ])("%s is warned of, and sinks no other status", (when, iso, warning) => {
    const { events, warnings } = readMessage(road(status("SD*AO", when), status("X6*NS")));
    expect(events.map(({ at }) => at?.iso)).toEqual([iso, "2027-01-05T09:00:00-05:00"]);
    expect(warnings[0]).toContain(warning);
  });

  test("a time's raw text is fit to be stored", () => {
    expect(firstEvent(road(status("X6*NS", "20270105*\0"))).at.raw).toBe("20270105 \uFFFD");
  });

  test.each([
    ["AG*NS", null, true],
    ["AH*AG", "delivery_failed", false],
    ["SD*CA", "customs_hold", false],
    ["K1*NS", null, false],
    ["X2*AO", "delay", true],
  ])("position decides what %s means", (codes, exception, hasEta) => {
    const event = firstEvent(road(status(codes)));
    expect([event.exception, event.eta !== null]).toEqual([exception, hasEta]);
  });

  test.each([
    [[status("D1*CA")], "delay", true],
    [[status("D1*NS"), "Q7*D"], "damage", true],
    [[status("D1*NS"), "Q7*O"], null, true],
    [[status("D1*BT")], "delivery_failed", false],
    [[status("D1*NS"), "Q7*E"], "delivery_failed", false],
  ])("an unloading with %j", (body, exception, delivered) => {
    const event = firstEvent(road("LX*1", ...body));
    expect([event.exception, isDelivery(event)]).toEqual([exception, delivered]);
  });

  test("a stop's references and faults stay with it, and an appointment is no status", () => {
    const { events } = readMessage(
      road(
        "L11*BL-1*BM",
        ...["LX*1", "AT7***AB*NA*20270105*0800", status("D1*NS"), "L11*PO-1*PO", "L11*01*QN"],
        ...["LX*2", "OID**PO-2", "Q7*P", status("D1*NS")],
        ...[
          "LX*3",
          "CD3*G*5",
          "MAN*CP*T-1",
          status("X6*NS"),
          "CD3*G*5",
          "MAN*CP*T-2",
          status("A9*NS"),
        ],
      ),
    );
    expect(events.map((event) => [...valuesOf(event).slice(2), event.exception])).toEqual([
      ["BL-1", "PO-1", null],
      ["BL-1", "PO-2", "shortage"],
      ["BL-1", "T-1", null],
      ["BL-1", "T-2", "damage"],
    ]);
  });

  test("the consignee's estimated delivery date is an ETA for its town", () => {
    const message = road("N1*CN*EXAMPLE", "N4*Albany*NY", "G62*17*20270109", status("X6*NS"));
    expect(readMessage(message).events[1]).toMatchObject({
      role: "summary",
      eta: { time: { iso: "2027-01-09" }, place: { name: "Albany, NY", isDestination: true } },
    });
  });

  test.each([
    ["CD", { milestone: "completed" }],
    ["CT", { releases: ["customs_hold"] }],
    ["RH", { releases: ["customs_hold", "hold"] }],
    ["PA", { exception: "shortage" }],
    ["CB", { milestone: "delivered", releases: ["shortage"] }],
  ])("%s is known", (code, meaning) => {
    expect(firstEvent(road(status(`${code}*NS`)))).toMatchObject(meaning);
  });

  test("an older version's Q5 is a status", () => {
    expect(firstEvent(road("LX*1", "Q5*D*270105*0900*ET**Albany*NY"))).toMatchObject({
      milestone: "delivered",
      at: { iso: "2027-01-05T09:00:00-05:00" },
      place: { name: "Albany, NY" },
    });
  });
});

describe("315", () => {
  const ocean = (code, ...body) =>
    x12("315", [`B4***${code}*20270105*0900**EXMU*441027*L**SGSIN*UN*3`, ...body]);
  const relay = ["R4*T*UN*SGSIN*Singapore", "DTM*139*20270105"];
  const discharge = ["R4*D*UN*NLRTM*Rotterdam", "DTM*139*20270201"];

  test.each([
    ["delivery", ["R4*E*UN*DEDUI", "DTM*139*20270204", ...discharge], ["2027-02-04", true]],
    ["a port short of delivery", [...discharge, "R4*E*UN*DEDUI"], ["2027-02-01", false]],
    ["a port that is the place of delivery", [...discharge, "R4*E*UN*NLRTM"], ["2027-02-01", true]],
    ["the last port named", [...relay, ...discharge], ["2027-02-01", null]],
    ["a transshipment port", relay, ["2027-01-05", false]],
  ])("an ETA for %s", (_, route, expected) => {
    const { eta } = firstEvent(ocean("VA", ...route));
    expect([eta.time.iso, eta.place.isDestination]).toEqual(expected);
  });

  test("neither a departure nor an actual arrival is an ETA", () => {
    const route = ["R4*L*UN*CNSHA", "DTM*139*20270101", "R4*D*UN*NLRTM", "DTM*140*20270201"];
    expect(firstEvent(ocean("VA", ...route)).eta).toBeNull();
  });

  test.each([
    ["1", "delivered", "shortage"],
    ["4", "delivered", "damage"],
    ["A3", "notice", "customs_hold"],
    ["RD", "empty_returned", null],
  ])("%s is known", (code, milestone, exception) => {
    expect(firstEvent(ocean(code))).toMatchObject({ milestone, exception });
  });

  test("AP is a loading here, though a failure in a 214", () => {
    expect(firstEvent(ocean("AP"))).toMatchObject({ milestone: "loaded", exception: null });
  });

  test("containers that disagree are both kept, with a warning", () => {
    expect(valuesOf(firstEvent(ocean("I", "N9*EQ*EXMU4410273")))).toEqual(["EXMU4410273"]);
    const { events, warnings } = readMessage(ocean("I", "N9*EQ*EXMU9999990", "N9*SCA*BLUW"));
    expect(valuesOf(events[0])).toEqual(["EXMU9999990", "EXMU4410273"]);
    expect(warnings).toEqual([expect.stringContaining("B4 names container")]);
  });

  test("each further status is read", () => {
    const { events } = readMessage(ocean("UV", "SG*PA", "SG*CR"));
    expect(events.map(({ role, exception, releases }) => [role, exception, releases])).toEqual([
      ["entry", null, []],
      ["summary", "customs_hold", []],
      ["summary", null, ["hold"]],
    ]);
  });

  test("a partner's meaning replaces the standard's, for that partner alone", () => {
    const own = { statuses: { E: { exception: "delay" } }, references: { ZZ: "booking" } };
    const message = ocean("E", "N9*ZZ*B-7");
    const as = (name) => firstEvent(message, { partners: partnersSchema.parse({ [name]: own }) });
    expect(as("BLUEWATER").exception).toBe("delay");
    expect(as("BLUEWATER").references).toContainEqual({ type: "booking", value: "B-7" });
    expect(as("ANOTHER").exception).toBeNull();
    expect(firstEvent(message, { partners: { line: own }, partner: "line" }).exception).toBe(
      "delay",
    );
  });
});

describe("the envelope", () => {
  const sound = road("LX*1", status("SD*AO"));

  test.each([
    ["SE*5*", "SE*9*", "SE declares 9 as its count of segments, but the file has 5"],
    ["GE*1*1", "GE*2*1", "GE declares 2 as its count of messages, but the file has 1"],
    ["IEA*1*000000001", "IEA*1*7", 'IEA has another control number, "7"'],
    ["SE*5*0001~\n", "", 'ST "0001" has no SE'],
    ["GE*1*1~", "GE*1*1~N9*BM*X~", '"N9" is outside any message'],
    [/^.*(?=ST\*)|GE\*.*/gs, "", "There is no ISA"],
  ])("%s as %j is read, with a warning", (part, fault, warning) => {
    const reading = readMessage(sound.replace(part, fault));
    expect(reading.events).toMatchObject([{ exception: "delay" }]);
    expect(reading.warnings).toEqual([expect.stringContaining(warning)]);
  });

  test("half a segment at the end is left out", () => {
    const cut = road(status("X6*NS"), status("AG*NS", "20271011")).replace(/11~.*/s, "");
    const { events, warnings } = readMessage(cut);
    expect(events.map(({ code }) => code)).toEqual(["X6"]);
    expect(warnings[0]).toContain("ends in the middle");
  });

  test("other sets are passed over in a mixed file, and refused by name alone", () => {
    const invoice = x12("210", ["B3**INV-1"]);
    expect(readMessage(invoice + sound)).toMatchObject({
      format: "x12-214",
      events: [{ code: "SD" }],
      warnings: [expect.stringContaining('X12 "210"')],
    });
    expect(() => readMessage(invoice)).toThrow('X12 "210"');
  });

  test("a test interchange is marked", () => {
    expect(firstEvent(sound.replace("*0*P*", "*0*T*")).isTest).toBe(true);
  });
});
