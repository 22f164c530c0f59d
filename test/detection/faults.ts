import type { Guard } from "../simulation/guards.ts";

const facts = "src/domain/facts";
const cases = "src/domain/case";
const tracking = "src/domain/tracking";

type Patch = [file: string, find: string, put: string];

/** Each must lose late goods. Any other failure does not count. */
function fault(name: string, ...patches: Patch[]): Guard {
  const breach = "late units in no case";
  return { name, breach, patches: patches.map(([file, find, put]) => ({ file, find, put })) };
}

/** Ways in which late goods have gone without a case, as patches that put each back. */
export const faults: Guard[] = [
  fault(
    "1: the same file, imported again, overwrites newer news",
    [
      `${facts}/from-update.ts`,
      "if (own && isSameFact(own.value, value)) return false;",
      "if (intake.isReplay) return true;\nif (own && isSameFact(own.value, value)) return false;",
    ],
    [`${facts}/fact-index.ts`, "if (own && isSameFact(own.value, value)) continue;", ""],
    ["src/desk/shipments/record-shipments.ts", "intake.isReplay || undefined", "undefined"],
  ),
  fault("2: an acceptance covers any later slip", [
    `${cases}/acceptance.ts`,
    "isLater(risk.lastEta, acceptance.eta)",
    "false",
  ]),
  fault("3: a flown line's booking passes to another line", [
    `${cases}/cover.ts`,
    "lines.get(carried.lineId);",
    "lines.get(carried.lineId) ?? shipment.lines[0];",
  ]),
  fault("4: a back order arrives delivered", [
    `${facts}/fold-lines.ts`,
    "findLast(({ rank }) => rank <= then)",
    "at(-1)",
  ]),
  fault("5: a booking covers a promise that has come forward of it", [
    `${cases}/cover.ts`,
    "return lands === null || misses(promisedBy);",
    "return false;",
  ]),
  fault("6: an ETA at a port is ignored", [
    `${tracking}/etas.ts`,
    "return [...atDoor, ...endingLatest(stops, bound)];",
    "return atDoor;",
  ]),
  fault("7: a part delivery closes the line", [
    `${facts}/from-update.ts`,
    "{ units: unitsDelivered, at:",
    "{ units, at:",
  ]),
  fault("8a: a blank revised ETA hides the original", [
    `${facts}/from-update.ts`,
    "realDate(update.eta) ?? originalEta",
    "realDate(update.eta)",
  ]),
  fault("8b: TBC keeps the old date", [
    `${facts}/from-update.ts`,
    "update.eta === null ? null :",
    "update.eta === null ? undefined :",
  ]),
  fault("9: an old message counts from its upload", [
    `${tracking}/statements.ts`,
    "const said = knownBy(saidAt(event), event);",
    "const said = event.receivedAt;",
  ]),
  {
    ...fault("10a: a mistyped container stays", [
      `${facts}/fold.ts`,
      "latestPerSource(byFeeds.filter(({ by }) => !by.isReplay))",
      "byFeeds",
    ]),
    // Both boxes are then awaited, so the stranger's troubles open cases.
    breach: "without a cause",
  },
  fault("10b: a reused container's events go to the load that was imported first", [
    `${tracking}/loads.ts`,
    'if (at === "") return "this";',
    'return others.some((it) => it.knownSince < shipment.knownSince) ? "another" : "this";',
  ]),
  fault("11a: a sheet cannot take a delivery back", [
    `${facts}/from-update.ts`,
    "return at && { units, at };",
    "return at ? { units, at } : undefined;",
  ]),
  fault("11b: an ended shipment that returns is not watched", [
    `${facts}/fold-lines.ts`,
    'assertionsOn(index.shipment, "returned").at(-1)?.rank ?? -1',
    "-1",
  ]),
  fault("12a: a return to the sender is a delivery", [
    `${tracking}/fold.ts`,
    "const delivery = turn ? undefined : deliveryIn(history, shipment, standing);",
    "const delivery = deliveryIn(history, shipment, standing);",
  ]),
  fault("12b: 1970-01-01 is a delivery date", ["src/domain/time.ts", 'iso < "1970-01-02" ||', ""]),
  fault("13: a feed's first ETA calls off a person's", [
    `${facts}/fold-eta.ts`,
    'if (by.source.kind === "feed" || rank <',
    'if (by.source.kind !== "carrier" || rank <',
  ]),
  fault("14: a recovery that nobody tracks covers its units for ever", [
    `${cases}/cover.ts`,
    "now > endOf(deadline, timeZone) ||",
    "",
  ]),
];
