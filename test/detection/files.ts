// The bytes that the desk is sent: two sheets, and a file of X12 315 messages.
import type { Message } from "./oracle.ts";
import { dateOf, type Feed, instantOf } from "./schedule.ts";
import { type Entry, etaCell, type Row, type World } from "./world.ts";

export interface Listed {
  reference: string;
  naming: World["naming"];
  entry: Entry;
}

type Cell = (row: Row, listed: Listed) => string | number | undefined;

// A line's penalty is its hidden identity, which cases show and which plays no part in matching.
const ofLine: Record<string, Cell> = {
  Line: ({ id }, { naming }) => (naming === "numbers" ? id : ""),
  Item: ({ id }, { naming }) => (naming === "items" ? `Part ${id}` : ""),
  "Fixed Penalty": ({ id }) => id,
};

const columns: Record<Feed, Record<string, Cell>> = {
  ERP: {
    "Shipment No": (_, { reference }) => reference,
    ...ofLine,
    Qty: ({ units }) => units,
    "Promised Date": ({ promise }) => dateOf(promise),
    ETA: (_, { entry }) => etaCell(entry.eta),
    "Qty Delivered": ({ arrival, units }) => (arrival?.units === units ? "" : arrival?.units),
    "Delivered on": ({ arrival, hasEpochDate }) => {
      if (arrival) return dateOf(arrival.on);
      return hasEpochDate ? "1970-01-01" : "";
    },
    Container: (_, { entry }) => entry.box,
    Destination: () => "Leeds",
    "Onward Days": (_, { entry }) => entry.onwardDays,
  },
  forwarder: {
    "Our Ref": (_, { reference }) => reference,
    ...ofLine,
    Pieces: ({ units }) => units,
    Due: ({ promise }) => dateOf(promise),
    "Orig. ETA": (_, { entry }) => etaCell(entry.originalEta),
    "Revised ETA": (_, { entry }) => etaCell(entry.eta),
    "Ship To": () => "Leeds",
  },
};

/**
 * Each new file has one row of other business that differs, so that it is new with one seed in it as
 * with hundreds. That row fills every column, so that the columns are always read alike.
 */
export function sheetOf(feed: Feed, step: number, shipments: Listed[]): string {
  const arrival = { units: 1, on: 0 };
  const rows = [{ id: 1, units: 2 + step, promise: 300, arrival }];
  const entry = { rows, eta: 200, originalEta: 200, box: "OTHU0000000", onwardDays: 1 };
  const others = (["numbers", "items"] as const).map((naming) => ({
    reference: `OTHER-${naming}`,
    naming,
    entry,
  }));

  const cells = Object.values(columns[feed]);
  const lines = [...others, ...shipments].flatMap((listed) =>
    listed.entry.rows.map((row) => cells.map((cell) => cell(row, listed) ?? "").join()),
  );
  return [Object.keys(columns[feed]).join(), ...lines].join("\n");
}

const statusCodes = {
  "door ETA": "VD",
  "port ETA": "VD",
  held: "PA",
  released: "CT",
  "turned back": "3",
  delivered: "D",
};
const etaPlaces: Partial<Record<Message["says"], string>> = {
  "door ETA": "R4*E*CI*Leeds*Leeds",
  "port ETA": "R4*D*UN*GBFXT*FELIXSTOWE",
};

/** Each message has a group of its own, since a group says when it was sent. */
export function trackingFileOf(at: number, messages: Message[]): string {
  const other: Message = { box: "NONU0000000", at, says: "released", files: [] };
  const groups = [other, ...messages].flatMap(({ box, at, says, eta = 0 }, index) => {
    const digits = instantOf(at).replace(/\D/g, "");
    const time = `${digits.slice(0, 8)}*${digits.slice(8, 12)}`;
    const place = etaPlaces[says];
    const body = [
      "ST*315*0001",
      `B4***${statusCodes[says]}*${time}**${box.slice(0, 4)}*${box.slice(4)}`,
      ...(place ? [place, `DTM*139*${dateOf(eta).replaceAll("-", "")}`] : []),
    ];
    return [
      `GS*QO*BLUEWATER*SHIPPER*${time}*${index + 1}*X*004010`,
      ...body,
      `SE*${body.length + 1}*0001`,
      `GE*1*${index + 1}`,
    ];
  });
  return [
    "ISA*00*          *00*          *ZZ*BLUEWATER      *ZZ*SHIPPER        *270101*0600*U*00401*000000001*0*P*>",
    ...groups,
    `IEA*${messages.length + 1}*000000001`,
    "",
  ].join("~\n");
}
