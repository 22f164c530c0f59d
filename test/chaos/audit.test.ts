import { expect, test } from "vitest";
import { audit } from "./audit.ts";
import { terms } from "./paperwork.ts";
import { diceFor, faultKinds, planWaves } from "./plan.ts";
import { timingsOf } from "./timings.ts";

// A round that reports zeros is worth something only if these would have been counted.

const entry = (changes = {}) => ({
  ...terms,
  reference: "SCX1",
  shipment: { reference: "S-1" },
  quoteId: "OPT-1",
  status: "booked",
  bookingReference: "SBX-1",
  ...changes,
});
const call = (kind: string, atMs = 0) => ({ kind, wireReference: "SCX1", atMs });
const became = (status: string, atMs = 0, event = "booking.replied") => ({ status, atMs, event });

/** One approval, booked once and reported so, but for what is changed. */
function facts({ connector = "look-up", report = {}, ...changes } = {}) {
  const receipt = { bookingReference: "SBX-1" };
  const booked = { status: "booked", wireReference: "SCX1", receipt, history: [] };
  return {
    approvals: [{ shipment: "S-1", connector, optionId: "OPT-1", bookingId: "BKG-1" }],
    reports: new Map([["BKG-1", { ...booked, sentAtMs: 0, sendDeadlineMs: 3000, ...report }]]),
    books: [entry()],
    calls: [call("order")],
    ...changes,
  };
}

const twoOrders = [call("order"), call("order")];

test.each([
  ["one booking, reported as it is", {}, []],
  ["a second booking", { books: [entry(), entry({ reference: "SCX2" })] }, ["duplicates"]],
  ["a repeat that the carrier may take", { calls: twoOrders }, ["resentUnsafely"]],
  ["a repeat that it will ignore", { calls: twoOrders, connector: "deduplication" }, []],
  ["a booking that is gone", { reports: new Map() }, ["lostApprovals"]],
  ["one that never went", { report: { status: "authorized" }, books: [] }, ["lostApprovals"]],
  ["another option than the approved", { books: [entry({ quoteId: "OPT-2" })] }, ["unapproved"]],
  ["other units than the approved", { books: [entry({ units: 1 })] }, ["unapproved"]],
  ["booked, with nothing at the carrier", { books: [] }, ["contradictions"]],
  ["booked, while it is pending", { books: [entry({ status: "pending" })] }, ["contradictions"]],
  ["another's receipt", { books: [entry({ bookingReference: "SBX-2" })] }, ["contradictions"]],
  ["not booked, though it is", { report: { status: "not_booked" } }, ["contradictions"]],
  ["declined on the way", { report: { history: [became("declined")] } }, ["contradictions"]],
  ["unknown, where it can be asked", { report: { status: "unknown" } }, ["unsettled"]],
  ["unknown, where it cannot", { report: { status: "unknown" }, connector: "neither" }, []],
])("the audit of %s", (_, changes, expected) => {
  const found = Object.entries(audit(facts(changes))).filter(([, shipments]) => shipments.length);
  expect(found).toEqual(expected.map((finding) => [finding, ["S-1"]]));
});

test("a wait is measured to the carrier's first sight of a look-up, less any outage", () => {
  const history = [became("unknown", 5000, "booking.presumed_lost"), became("booked", 9000)];
  const calls = [call("order"), call("look_up", 5700), call("look_up", 8000)];
  const outages = [{ fromMs: 1000, untilMs: 2500 }];

  const timings = timingsOf(facts({ report: { history }, calls }), outages);
  expect(timings.map(({ measuredMs }) => measuredMs)).toEqual([[700], [2000], [3500]]);
});

test("a seed fixes the plan, which has every booking and fault that was asked for", () => {
  const size = { bookings: 100, faults: Object.fromEntries(faultKinds.map((kind) => [kind, 2])) };
  const planOf = (seed: number) => JSON.stringify(planWaves(diceFor(seed), size));
  expect(planOf(1)).toBe(planOf(1));
  expect(planOf(1)).not.toBe(planOf(2));

  const waves = planWaves(diceFor(1), size);
  const stories = waves.flatMap((wave) => wave.stories);
  expect(stories.filter(({ decision }) => !/denied|undecided/.test(decision))).toHaveLength(100);
  expect(waves.map(({ fault }) => fault.kind).sort()).toEqual(
    [...faultKinds, ...faultKinds].sort(),
  );
});
