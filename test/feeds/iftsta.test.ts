import { expect, test } from "vitest";
import { iftsta } from "../support/tracking-messages.ts";
import { readMessage, valuesOf } from "./tracking-support.ts";

const when = "DTM+334:202701050900:203";
const consignment = (...body) => iftsta(["CNI+1+S-1", ...body]);
const arrived = (...body) => consignment("STS+1+1", when, ...body);
const firstEvent = (message, options) => readMessage(message, options).events[0];

test("each status has its own consignment's references and the message's", () => {
  const { events, warnings } = readMessage(
    iftsta([
      "RFF+BN:B-1",
      ...["CNI+1+S-1", "STS+1+24", when, "EQD+CN+EXMU4410273", "STS+1+20+63", when],
      ...["CNI+2+S-2", "STS+1+21+14", "RFF+ON:PO-2", when],
    ]),
  );
  expect(warnings).toEqual([]);
  expect(events.map((event) => [...valuesOf(event), event.milestone, event.exception])).toEqual([
    ["B-1", "S-1", "EXMU4410273", "departed", null],
    ["B-1", "S-1", "notice", "delay"],
    ["B-1", "S-2", "PO-2", "delivered", "damage"],
  ]);
});

test.each([
  ["20270105:102", "2027-01-05", 0],
  ["2701050900:201", "2027-01-05T09:00:00", 0],
  ["20270105090030:204", "2027-01-05T09:00:30", 0],
  ["202701050900?+01:303", "2027-01-05T09:00:00+01:00", 0],
  ["202701050900-0330:205", "2027-01-05T09:00:00-03:30", 0],
  ["202701050900-202701051700:719", "2027-01-05T17:00:00", 0],
  ["2027010520270107:718", "2027-01-07", 0],
  ["20270105:203", "2027-01-05", 1],
  ["202701050900:102", "2027-01-05T09:00:00", 1],
  ["202701050900CST:303", "2027-01-05T09:00:00", 1],
  ["2027X1050900:203", undefined, 2],
])("DTM %s is %s", (value, iso, warningCount) => {
  const { events, warnings } = readMessage(consignment("STS+1+1", `DTM+334:${value}`));
  expect(events[0].at?.iso).toBe(iso);
  expect(warnings).toHaveLength(warningCount);
});

const eta = (day) => `DTM+132:202702${day}:102`;

test.each([
  ["under each place", ["LOC+7+DEDUI", eta("04"), "LOC+11+NLRTM", eta("01")], "04", "DEDUI", true],
  ["under a port", ["LOC+11+NLRTM", eta("01"), "LOC+7+DEDUI"], "01", "NLRTM", false],
  ["after a list of places", ["LOC+11+NLRTM", "LOC+9+CNSHA", eta("01")], "01", "NLRTM", null],
  ["before the places", [eta("01"), "LOC+9+CNSHA", "LOC+11+NLRTM"], "01", "NLRTM", null],
  [
    "of the last leg",
    ["LOC+11+SGSIN", eta("01"), "TDT+20", "LOC+11+NLRTM", eta("09")],
    "09",
    "NLRTM",
    null,
  ],
  ["of delivery", ["LOC+11+NLRTM", eta("01"), "DTM+17:20270205:102"], "05", null, true],
])("an ETA %s", (_, leg, day, locode, isDestination) => {
  expect(firstEvent(arrived("TDT+20", ...leg)).eta).toMatchObject({
    time: { iso: `2027-02-${day}` },
    place: { locode, isDestination },
  });
});

test("an arrival at the loading port, an actual one and a requested one are no ETA", () => {
  const leg = [
    "LOC+9+CNSHA",
    eta("01"),
    "LOC+7+DEDUI",
    "DTM+178:20270204:102",
    "DTM+2:20270205:102",
  ];
  expect(firstEvent(arrived("TDT+20", ...leg)).eta).toBeNull();
});

test("a number from a private list is unknown until its partner's meaning is given", () => {
  const message = consignment("STS++21::ZZZ", when);
  expect(readMessage(message)).toMatchObject({
    events: [{ code: "21", milestone: "unknown" }],
    warnings: [expect.stringContaining('Status "21" from "BLUEWATER" is unknown')],
  });
  const partners = { BLUEWATER: { statuses: { 21: { isEta: true } } } };
  expect(readMessage(message, { partners })).toMatchObject({
    events: [{ certainty: "estimated", eta: { time: { iso: "2027-01-05T09:00:00" } } }],
    warnings: [],
  });
});

test("a status at the end of the category is read, with a warning", () => {
  expect(readMessage(consignment("STS+1:E1:101", when))).toMatchObject({
    events: [{ code: "101", exception: "delay" }],
    warnings: [expect.stringContaining("taken from its category")],
  });
});

test("a status may be given as a composite", () => {
  const { events } = readMessage(consignment("STS+1:BKD", when));
  expect(events).toMatchObject([{ code: "BKD", milestone: "pre_transit" }]);
});

test.each([
  [["DTM+67:20270205:102"], "2027-02-05"],
  [["DTM+67:20270205:102", "DTM+17:20270209:102"], "2027-02-09"],
  [["DTM+67:20270205:102", "TDT+20", "LOC+11+NLRTM", eta("01")], "2027-02-05"],
  [["DTM+67:20270205:102", "TDT+20", "LOC+11+NLRTM", eta("12")], "2027-02-12"],
])("a scheduled delivery is the ETA until an estimate overtakes it: %j", (dates, iso) => {
  expect(firstEvent(arrived(...dates)).eta.time.iso).toBe(iso);
});

test.each([
  ["210", "", { exception: "delivery_failed" }],
  ["314", "", { exception: "delay" }],
  ["379", "", { releases: ["hold", "customs_hold"] }],
  ["80", "", { exception: "delivery_failed", isReturn: true }],
  ["81", "", { exception: "delivery_failed", isReturn: true }],
  ["80", "EQD+CN+EXMU4410273++++5", { exception: "delivery_failed", isReturn: true }],
  ["80", "EQD+CN+EXMU4410273++++4", { milestone: "empty_returned", exception: null }],
  ["81", "EQD+CN+EXMU4410273++++4", { milestone: "empty_returned", exception: null }],
  ["82", "EQD+CN+EXMU4410273", { milestone: "empty_returned", isReturn: true }],
  ["276", "EQD+CN+EXMU4410273", { milestone: "notice", isReturn: true }],
])("status %s %s", (code, equipment, meaning) => {
  const { events, warnings } = readMessage(consignment(`STS+1+${code}`, when, equipment || "FTX"));
  expect([events[0], warnings]).toMatchObject([meaning, []]);
});

test("each interchange of a file is read in the character set that it declares", () => {
  const from = (level, town) => arrived(`LOC+175+:::${town}`).replace("UNOC", level);
  const file = [from("UNOA", "YORK"), from("UNOC", "K\xF6ln"), from("UNOD", "\xA3\xF3d\xBC")];
  const bytes = Buffer.concat([
    Buffer.from(file.join(""), "latin1"),
    Buffer.from(from("UNOW", "İzmir")),
  ]);
  const towns = readMessage(bytes).events.map(({ place }) => place.name);
  expect(towns).toEqual(["YORK", "Köln", "Łódź", "İzmir"]);
});

test("the reason for a release is no new hold", () => {
  expect(firstEvent(consignment("STS+1+12+24", when))).toMatchObject({
    exception: null,
    releases: ["customs_hold"],
  });
});

test("escapes are undone, needed or not", () => {
  const { text } = firstEvent(arrived("FTX+AAI+++DOCK?#4?: O?'NEILL?+CO??"));
  expect(text).toEqual({ untrusted: "DOCK#4: O'NEILL+CO?" });
});

const inSete = arrived("LOC+175+FRSET:::Sète");
const declaring = (level) => inSete.replace("UNOC", level);

test.each([
  ["Latin-1, as declared", Buffer.from(inSete, "latin1"), undefined, "Sète"],
  ["Latin-2, as declared", Buffer.from(declaring("UNOD"), "latin1"), undefined, "Sčte"],
  ["UTF-8, as declared", Buffer.from(declaring("UNOY")), undefined, "Sète"],
  ["a byte-order mark", Buffer.from(`\uFEFF${inSete}`, "utf16le"), "latin1", "Sète"],
  ["a byte-order mark against the UNB", Buffer.from(`\uFEFF${inSete}`), undefined, "Sète"],
  ["the user's word", Buffer.from(inSete), "utf-8", "Sète"],
])("the character set: %s", (_, bytes, encoding, name) => {
  const { events, warnings } = readMessage(bytes, { encoding });
  expect(events[0].place.name).toBe(name);
  expect(warnings).toEqual([]);
});

test.each([
  ["declares UNOC (iso-8859-1), but looks like UTF-8", Buffer.from(inSete)],
  ["is not valid UTF-8", Buffer.from(declaring("UNOA"), "latin1")],
])("a message that %s is refused, and no name is garbled", (cause, bytes) => {
  expect(() => readMessage(bytes)).toThrow(cause);
});

test("other uses of EDIFACT are refused by name", () => {
  expect(() => readMessage(arrived().replace("IFTSTA", "INVOIC"))).toThrow('EDIFACT "INVOIC"');
  const meters = iftsta(["NAD+MS+1::293", "NAD+MR+2::293", "STS+Z21+Z05"]);
  expect(() => readMessage(meters.replace("BGM+23", "BGM+Z03"))).toThrow("energy market");
});
