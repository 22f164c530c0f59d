import { expect, test } from "vitest";
import { reviewCase } from "../../src/domain/case/case.ts";
import { assess } from "../../src/domain/decision/assessment.ts";
import { factsOfReport } from "../../src/domain/facts/by-hand.ts";
import { noMail } from "../../src/domain/mail/progress.ts";
import { placeChangesAt, sortKeyOf } from "../../src/domain/queue/order.ts";
import { nextStepOf } from "../../src/domain/steps/next-step.ts";
import { hourMs, plusMs } from "../../src/domain/time.ts";
import { holdNeedIn } from "../../src/domain/tracking/hold-reasons.ts";
import { line, now, on, personSays, reported, shipment, situation, usd } from "./story.ts";

const inHours = (hours: number) => plusMs(now, hours * hourMs);
const late = (fields = {}) => shipment({ eta: on(24), ...fields });
const onTime = (fields = {}) => shipment({ eta: on(10), ...fields });
const held = reported(onTime(), { exception: "customs_hold" });
const costing = (basis, dollars, promisedBy = 14) => [
  line(240, promisedBy, { latenessCost: { basis, amount: usd(dollars) } }),
];

function inputsFor(known, { quotes = [], mail = {}, work = {}, at = now } = {}) {
  const opened = situation(known, quotes);
  const current = reviewCase(
    { ...opened.case, ...work },
    { shipment: known, bookings: [], now: at },
  );
  const then = { ...opened, now: at, case: current };
  const others = {
    bookings: [],
    readyCards: [],
    deskZone: "UTC",
    claimTerms: { contracts: [] },
    mail: { ...noMail, ...mail },
  };
  return { ...then, assessment: assess(then), ...others };
}
const stepOf = (...story) => nextStepOf(inputsFor(...story));

const letter = (purpose, party, fields = {}) => ({
  ...{ id: "L1", purpose, to: "them@example.com", status: "sent", remark: null },
  letter: { party, writtenAt: now, attachments: [] },
  ...fields,
});
const reply = (fields = {}) => ({
  ...{ id: "R1", kind: "other", letterId: "L1", party: "supplier", rfqId: null, orderId: null },
  ...{ receivedAt: inHours(1), needsPerson: false, ...fields },
});

test.each([
  ["customs_hold", "Ask the broker what is missing"],
  ["hold", "Ask the carrier what is missing"],
  ["rollover", "Ask the carrier for the next sailing"],
  ["cancelled", "Ask the carrier for the next sailing"],
  ["delivery_failed", "Arrange a new delivery with the carrier"],
  ["damage", "Say if it came by sea, air or road"],
])("a report of %s leads to: %s", (exception, title) => {
  expect(stepOf(reported(onTime(), { exception }))).toMatchObject({ title, dueAt: inHours(2) });
});

test("quotes are asked for only where buying transport can help", () => {
  const missed = { lines: [line(240, 2)] };
  const titles = {
    late: late(),
    rolledWithEta: reported(onTime(), { exception: "rollover", eta: on(24) }),
    lateAndHeld: reported(late(), { exception: "customs_hold" }),
    redeliveredLate: reported(onTime(), { exception: "delivery_failed", eta: on(24) }),
    missedWithEta: late(missed),
    missedAndCostingDaily: late({ lines: costing("per_day", 500, 2) }),
    missedWithNoEta: shipment(missed),
    delayedWithNoEta: reported(shipment(), { exception: "delay" }),
    missedWithOldEta: shipment({ ...missed, eta: on(1) }),
  };
  expect(Object.values(titles).map((known) => stepOf(known).kind)).toEqual([
    ...["get_quotes", "get_quotes", "ask_about_hold", "accept_delay"],
    ...["accept_delay", "get_quotes", "ask_whereabouts", "ask_whereabouts", "ask_whereabouts"],
  ]);
});

test("a hold is asked about, waited on, chased, read and then recorded", () => {
  const hold = { missing: ["commercial_invoice", "packing_list"], party: "supplier" };
  const work = { hold: { ...hold, other: null, enteredAt: now } };
  const sent = [letter("hold", "supplier")];
  const titleWith = (mail, at = inHours(1)) => stepOf(held, { work, mail, at }).title;

  expect([
    titleWith({}),
    titleWith({ sent: [letter("hold", "broker")] }),
    titleWith({ sent: [letter("hold", "supplier", { status: "by_hand" })] }),
    titleWith({ sent: [letter("hold", "supplier", { status: "bounced", isSetAside: true })] }),
    titleWith({ sent }),
    titleWith({ sent, replies: [reply({ kind: "automatic" })] }),
    titleWith({ sent }, inHours(4)),
    titleWith({ sent, replies: [reply({ needsPerson: true })] }),
    titleWith({ sent, replies: [reply()] }),
  ]).toEqual([
    "Ask the supplier for the commercial invoice and packing list",
    "Ask the supplier for the commercial invoice and packing list",
    "Send the message about the hold yourself",
    "Ask the supplier for the commercial invoice and packing list",
    "Wait for the supplier's answer",
    "Wait for the supplier's answer",
    "Chase the supplier",
    "Read the supplier's reply",
    "Record that it is released",
  ]);
});

test("the same hold reported again keeps its work, and a new hold starts afresh", () => {
  const says = (known, report, hours) =>
    personSays(known, factsOfReport(report, inHours(hours)), inHours(hours));
  const story = { mail: { sent: [letter("hold", "broker")] }, at: inHours(3) };
  const report = { exception: "customs_hold" };

  expect(stepOf(says(held, report, 2), story).kind).toBe("await_answer");
  const released = says(held, { cleared: "customs_hold" }, 1);
  expect(stepOf(says(released, report, 2), story).kind).toBe("ask_about_hold");
});

test("a person's due time moves the chase, and does not pass to the step after", () => {
  const sent = [letter("hold", "broker")];
  const work = { stepDue: { key: stepOf(held, { mail: { sent } }).key, at: inHours(30) } };
  const at = (hours, replies = []) =>
    stepOf(held, { work, mail: { sent, replies }, at: inHours(hours) });

  expect(at(29)).toMatchObject({ kind: "await_answer", dueAt: inHours(30) });
  expect(placeChangesAt(at(29), inHours(29))).toBe(inHours(30));
  expect(at(30).kind).toBe("chase");
  expect(at(2, [reply()])).toMatchObject({ kind: "record_release", dueAt: inHours(25) });
});

test("a step says what set its due time", () => {
  const sent = [letter("hold", "broker")];
  const work = { stepDue: { key: stepOf(held).key, at: inHours(5) } };
  const steps = [
    stepOf(held),
    stepOf(held, { work }),
    stepOf(late(), { quotes: [{}] }),
    stepOf(held, { mail: { sent } }),
    stepOf(held, { mail: { sent }, at: inHours(30) }),
  ];
  expect(steps.map(({ kind, dueReason }) => [kind, dueReason])).toEqual([
    ["ask_about_hold", "The usual time for this step"],
    ["ask_about_hold", "Set by hand"],
    ["propose", "Quote expires then"],
    ["await_answer", undefined],
    ["chase", "Their time to answer ended then"],
  ]);
});

test("where waiting is best, an expired quote that would beat it is named", () => {
  const detailWith = (dollars) => {
    const lapsed = {
      provider: "Northwind",
      cost: usd(dollars),
      expiresAt: on("2027-01-04T10:00:00Z"),
    };
    const known = late({ lines: costing("fixed", 900) });
    return stepOf(known, { quotes: [{}, lapsed], at: inHours(2) }).detail;
  };
  expect(detailWith(640)).toContain(
    "Ask Northwind to renew its expired quote: it would save USD 260.00.",
  );
  expect(detailWith(950)).not.toContain("renew");
});

test("a quote that somebody got for held goods is proposed once the broker has been asked", () => {
  const quotes = [{}];
  expect(stepOf(held, { quotes })).toMatchObject({
    kind: "ask_about_hold",
    stake: { kind: "quote" },
  });
  expect(stepOf(held, { quotes, mail: { sent: [letter("hold", "broker")] } }).kind).toBe("propose");
});

test("quotes are waited for, chased, mended, replaced or turned down", () => {
  const requests = [{ id: "Q", askedAt: now, replyBy: inHours(4) }];
  const refusal = reply({ kind: "decline", letterId: undefined, rfqId: "Q" });
  const airportOnly = { scope: { from: "door", to: "port", includesCustoms: false } };
  expect(
    [
      stepOf(late(), { mail: { requests } }),
      stepOf(late(), { mail: { requests }, at: inHours(4) }),
      stepOf(late(), { mail: { requests, replies: [refusal] } }),
      stepOf(late(), { quotes: [{ ...airportOnly, provider: "Northwind" }] }),
      stepOf(late(), { quotes: [{}], at: inHours(72) }),
      stepOf(late({ lines: costing("fixed", 100) }), { quotes: [{}] }),
    ].map(({ title }) => title),
  ).toEqual([
    "Wait for the quotes",
    "Chase the forwarders, or ask others",
    "Get new quotes",
    "Check the quote from Northwind",
    "Get new quotes",
    "Tell the customer, and accept the delay",
  ]);
});

test.each([
  ["terminal49", "container", "VACIS", "inspection"],
  ["terminal49", "container", "freight", "payment"],
  ["terminal49", "container", "customs", undefined],
  ["x12-315", "PB", null, "documents"],
  ["x12-214", "SD", "AS", "documents"],
  ["x12-214", "PB", null, undefined],
  ["iftsta", "20", "37", "documents"],
  ["dcsa", "CUSI", null, "inspection"],
])("%s %s %s says that a hold waits for: %s", (format, code, reasonCode, need) => {
  expect(holdNeedIn({ format, code, reasonCode })).toBe(need);
});

test("what cannot be got back comes first, and stale rows bury nothing", () => {
  const charged = (hours, dollars) => ({
    stake: { kind: "charge", what: "Free time ends", from: inHours(hours), perDay: usd(dollars) },
  });
  const waiting = { mail: { sent: [letter("hold", "broker")] } };
  const missedOn = (day) => shipment({ lines: costing("fixed", 900_000, day) });
  const rows = {
    "two free days left, broker asked": [[held, waiting], charged(60, 150)],
    "dear demurrage running": [[held], charged(-24, 300)],
    "cheap demurrage running": [[held], charged(-96, 100)],
    "quote expires in an hour": [[late(), { quotes: [{ expiresAt: on(inHours(1)) }] }]],
    "promise runs out tonight": [[late({ lines: [line(240, 4)] })]],
    "promise passed on Saturday": [[missedOn(2)]],
    "quote expires in two days": [[late(), { quotes: [{}] }]],
    "free time ends next week": [[late()], charged(170, 150)],
    "promise in ten days": [[late()]],
    "promise passed in the autumn": [[missedOn("2026-10-01")]],
    "demurrage since the autumn": [[late()], charged(-2000, 300)],
    "waiting for the broker": [[held, waiting]],
  };
  const keyOf = (name) => {
    const [story, changes] = rows[name];
    const inputs = inputsFor(...story);
    const step = { ...nextStepOf(inputs), ...changes };
    return sortKeyOf(inputs.case, {
      step,
      loss: inputs.assessment.lossOfWaiting,
      exchange: inputs.policy,
      now,
    });
  };
  const names = Object.keys(rows);
  expect(names.toReversed().sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))).toEqual(names);
});

test("a day's wait skips the desk's weekend, but a hold and a promise do not", () => {
  const friday = "2027-01-08T15:00:00.000Z";
  function dueAt(known, purpose, party, deskZone = "UTC") {
    const sent = [letter(purpose, party, { letter: { party, writtenAt: friday } })];
    return nextStepOf({ ...inputsFor(known, { mail: { sent }, at: friday }), deskZone }).dueAt;
  }
  const rolled = (fields = {}) => reported(onTime(fields), { exception: "rollover" });
  expect([
    dueAt(rolled(), "next_sailing", "carrier"),
    dueAt(rolled(), "next_sailing", "carrier", "Asia/Tokyo"),
    dueAt(held, "hold", "broker", "Asia/Tokyo"),
    dueAt(rolled({ timeZone: "UTC", lines: [line(240, 9)] }), "next_sailing", "carrier"),
  ]).toEqual([
    "2027-01-11T15:00:00.000Z",
    "2027-01-10T15:00:00.000Z",
    "2027-01-08T19:00:00.000Z",
    "2027-01-09T23:59:59.999Z",
  ]);
});

test("a claim that is overdue to be sent stays above work that can wait", () => {
  const at = inHours(8 * 24);
  const inputs = inputsFor(late(), { at });
  const keyOf = (step) =>
    sortKeyOf(inputs.case, { step, loss: null, exchange: inputs.policy, now: at });
  const overdue = { claimId: "C", since: now, dueAt: inHours(7 * 24), isPressing: true };
  expect(keyOf(overdue) < keyOf(nextStepOf(inputs))).toBe(true);
});

test("accepting a delay does not accept a hold that comes after it", () => {
  const kindWith = (exceptions) => {
    const inputs = inputsFor(held);
    const accepted = { ...held, acceptance: { exceptions } };
    const resolved = { ...inputs.case, status: "resolved" };
    return nextStepOf({ ...inputs, shipment: accepted, case: resolved }).kind;
  };
  expect(kindWith([])).toBe("ask_about_hold");
  expect(kindWith([{ kind: "customs_hold", bookingId: null }])).toBe("await_delivery");
});
