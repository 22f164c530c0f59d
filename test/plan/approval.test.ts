import { readXlsx } from "hucre";
import { expect, onTestFinished, test } from "vitest";
import { warnOfExpiries } from "../../src/desk/notifications/announce.ts";
import { minuteMs, plusMs } from "../../src/domain/time.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { allTextIn, download, findingsIn } from "../evidence/support.ts";
import { startMailServer, startReceiver } from "../notify/receivers.ts";
import { openNotifyingWorld } from "../notify/support.ts";
import { airRate, lateVessel } from "../support/late-vessel.ts";
import { ok, usd } from "../support/world.ts";

const world = await openNotifyingWorld();
const { operator, manager, admin, day } = world;

/** Three shipments that each cost USD 2,000 to fly, and much more to be late. */
async function vessel({ terms = {}, fields = {} } = {}) {
  const carrier = await world.addCarrier();
  const fieldsOf = (n) => ({
    line: { cargo: { weightKg: 400 }, latenessCost: { basis: "per_unit", amount: usd(100 + n) } },
    ...fields[n],
  });
  const late = await lateVessel(operator, day, { size: 3, fieldsOf });
  const { caseIds } = late;
  const quote = airRate(day, { caseIds, connector: carrier.name, ...terms });
  const { priced } = await ok(operator.post("shared-quotes", quote));
  const optionOn = (caseId) => priced.find((each) => each.caseId === caseId).option.id;
  const plan = (budget: number, more = {}) =>
    ok(operator.post("plans", { caseIds, budget: usd(budget), ...more }));
  const ledger = async () => {
    await world.work();
    return carrier.ledger.bookings.map(({ units }) => units).sort();
  };
  return { ...late, plan, ledger, optionOn };
}

async function proposed({ id }, who = operator) {
  const cards = await ok(who.post(`plans/${id}/proposals`));
  const decide = (decision: string, by = operator, more = {}) =>
    by.post(`plans/${id}/decision`, { decision, digest: cards.digest, ...more });
  return { id, ...cards, decide };
}

const refusalOf = ({ status, body }) => [status, body.code];

async function policy(changes) {
  const { version: _, ...before } = await ok(admin.get("policy"));
  await world.changePolicy(changes);
  onTestFinished(() => world.changePolicy(before));
}

test("a plan that is taken over has new cards, which its first proposer may approve", async () => {
  const { plan, ledger } = await vessel();
  const { id, digest } = await proposed(await plan(9000), manager);
  const taken = await ok(operator.post(`plans/${id}/takeover`, { digest }));
  await ok(manager.post(`plans/${id}/decision`, { decision: "approve", digest: taken.digest }));
  expect(await ledger()).toEqual([100, 100, 100]);
  expect((await operator.post(`plans/${id}/takeover`, { digest: taken.digest })).status).toBe(409);
});

test("a plan whose quotes are all gone is not taken over, and not denied either", async () => {
  const { plan } = await vessel({ terms: { expiresAt: plusMs(world.clock.read(), minuteMs) } });
  const { id, digest } = await proposed(await plan(9000), manager);
  world.clock.advance(2 * minuteMs);
  const answer = await operator.post(`plans/${id}/takeover`, { digest });
  expect(refusalOf(answer)).toEqual([409, "not_to_take_over"]);
  expect((await ok(operator.get(`plans/${id}`))).approval).toMatchObject({ digest, decided: null });
});

test("a plan changes no case, and once approved books each purchase once, however often and fast it is asked", async () => {
  const { plan, caseIds, ledger, optionOn } = await vessel({ terms: { capacity: 900 } });
  const before = await Promise.all(caseIds.map(world.readCase));
  const made = await plan(9000, { caseIds: [...caseIds, caseIds[0]] });
  expect(await Promise.all(caseIds.map(world.readCase))).toEqual(before);
  expect(await ok(operator.get(`plans/${made.id}`))).toEqual(made);
  expect(made).toMatchObject({ optimal: true, spend: usd(4500), latenessCost: usd(7575) });
  expect(made.choices).toMatchObject(
    [25, 100, 100].map((units, at) => ({
      caseId: caseIds[at],
      optionId: optionOn(caseIds[at]),
      units,
      cost: usd(units * 20),
    })),
  );
  const early = await operator.post(`plans/${made.id}/decision`, {
    decision: "approve",
    digest: "x",
  });
  expect(refusalOf(early)).toEqual([409, "plan_not_proposed"]);

  const [cards, again] = await Promise.all([proposed(made), proposed(made, manager)]);
  expect(again.proposals).toEqual(cards.proposals);
  expect(
    refusalOf(await cards.decide("approve", operator, { digest: cards.proposals[0].digest })),
  ).toEqual([409, "digest_mismatch"]);

  const answers = await Promise.all(
    [operator, manager, operator].map((by) => ok(cards.decide("approve", by))),
  );
  expect(answers[0].bookings).toHaveLength(3);
  expect(answers).toEqual([answers[0], answers[0], answers[0]]);
  expect(await ledger()).toEqual([100, 100, 25]);
  expect(refusalOf(await cards.decide("deny"))).toEqual([409, "plan_approved"]);
  expect((await world.readCase(caseIds[0])).risk.units).toBe(75);

  const bundle = await download(world, caseIds[0]);
  expect(findingsIn(verifyBundle(bundle))).toEqual([]);
  expect(allTextIn(bundle)).toContain(
    `The rescue plan ${made.id} chose it. Sending 25 of 100 units`,
  );
  expect(allTextIn(bundle)).toContain(cards.digest);
  for (const other of [...caseIds.slice(1), "Customer 2", "Pump 3"])
    expect(allTextIn(bundle)).not.toContain(other);
});

test("a case that an approved plan leaves waiting says so", async () => {
  const { plan, caseIds } = await vessel();
  const cards = await proposed(await plan(4000));
  const leftOut = async () =>
    (await Promise.all(caseIds.map(world.readCase))).map((it) => it.leftOutOfPlan);
  expect(await leftOut()).toEqual([null, null, null]);
  await ok(cards.decide("approve"));
  expect(await leftOut()).toEqual([{ id: cards.id, total: usd(4000) }, null, null]);
});

test("a plan's number finds its cases on every vessel, and no other case of theirs", async () => {
  const [first, second] = [await vessel(), await vessel()];
  const caseIds = [first.caseIds[0], first.caseIds[2], second.caseIds[1]].sort();
  const search = (await first.plan(4000, { caseIds })).id.toLowerCase();

  const { best } = await ok(operator.get(`search?search=${search}`));
  expect(best.map(({ caseId }) => caseId).sort()).toEqual(caseIds);
  const { items } = await ok(operator.get(`cases?search=${search}`));
  expect(items.map(({ id }) => id).sort()).toEqual(caseIds);
  expect(await ok(operator.get(`shipments?search=${search}`))).toMatchObject({ total: 3 });
});

test("the total counts against the approver, and no card gets round it", async () => {
  const { plan, caseIds, ledger, optionOn, shipments } = await vessel();
  const single = await world.propose(caseIds[0], optionOn(caseIds[0]));
  const made = await plan(6000);
  const robot = await world.person("integration");
  expect(refusalOf(await robot.post(`plans/${made.id}/proposals`))).toEqual([
    403,
    "second_person_required",
  ]);
  const cards = await proposed(made, manager);

  expect(cards.proposals.map(({ id }) => id)).not.toContain(single.id);
  expect(refusalOf(await cards.decide("approve", operator))).toEqual([403, "above_approver_limit"]);
  expect(refusalOf(await cards.decide("approve", manager))).toEqual([
    403,
    "second_person_required",
  ]);
  expect(refusalOf(await world.decide(cards.proposals[1], "approve", admin))).toEqual([
    409,
    "decided_with_plan",
  ]);
  expect(refusalOf(await world.decide(single, "approve"))).toEqual([403, "held_by_plan"]);
  const later = await world.propose(caseIds[1], optionOn(caseIds[1]));
  expect(refusalOf(await world.decide(later, "approve"))).toEqual([403, "held_by_plan"]);

  // What is left is within the operator's limit, but the plan was not.
  await ok(operator.post("shipments", { ...shipments[2].body, eta: day(25) }));
  await ok(world.decide(cards.proposals[1], "deny"));
  expect(refusalOf(await cards.decide("approve", operator))).toEqual([403, "above_approver_limit"]);
  expect(await ledger()).toEqual([]);

  const { bookings, leftOut } = await ok(cards.decide("approve", admin));
  expect(bookings).toHaveLength(1);
  expect(leftOut).toEqual([
    { caseId: caseIds[1], reason: "Test operator denied its card." },
    { caseId: caseIds[2], reason: "The case has changed since the plan was made." },
  ]);
  expect((await world.decide(single, "approve")).status).toBe(409);
  expect(await ledger()).toEqual([100]);
  expect(findingsIn(verifyBundle(await download(world, caseIds[0])))).toEqual([]);
});

test.each([
  ["one vessel", {}],
  ["a plan that was denied", { vessel: undefined, voyage: undefined }],
])("small plans for the cases of %s count as one spend", async (_, sailing) => {
  const { plan, caseIds, ledger } = await vessel({
    fields: { 1: sailing, 2: sailing, 3: sailing },
  });
  if ("vessel" in sailing) await ok((await proposed(await plan(6000))).decide("deny"));
  const [first, ...others] = await Promise.all(
    caseIds.map(async (id) => proposed(await plan(2000, { caseIds: [id] }))),
  );
  await ok(first.decide("approve"));
  const answers = await Promise.all(others.map(({ decide }) => decide("approve")));
  expect(answers.map(refusalOf).sort()).toEqual([
    [200, undefined],
    [403, "above_approver_limit"],
  ]);

  const last = others[answers.findIndex(({ status }) => status === 403)];
  const { authority, approval } = await ok(operator.get(`plans/${last.id}`));
  expect(authority.needsManager).toBe(true);
  expect(approval.approverObstacle.message).toMatch(/booked USD 4,000.00.*comes to USD 6,000.00/);
  await ok(last.decide("approve", manager));
  expect(await ledger()).toEqual([100, 100, 100]);
});

test("a plan that only its proposer could approve is offered to a colleague to propose", async () => {
  const disable = (disabled) => ok(admin.put(`users/${manager.user.id}/disabled`, { disabled }));
  const { plan, ledger } = await vessel();
  const { id, decide } = await proposed(await plan(9000), admin);
  const seenBy = (who) => ok(who.get(`plans/${id}`));
  expect((await seenBy(operator)).allowed).not.toContain("take_over");

  await disable(true);
  onTestFinished(() => disable(false));
  expect((await seenBy(admin)).approval.approvers).toEqual([]);
  expect((await seenBy(admin)).allowed).not.toContain("take_over");
  expect((await seenBy(operator)).allowed).toContain("take_over");

  await ok(decide("deny"));
  const again = await proposed({ id });
  expect((await seenBy(operator)).approval.approvers).toMatchObject([{ id: admin.user.id }]);
  await ok(again.decide("approve", admin));
  expect(await ledger()).toHaveLength(3);
});

test("nobody approves a plan above the cap until an admin raises it, and the last check holds the approver to the total", async () => {
  const { plan, ledger } = await vessel({ terms: { rate: { per: "unit", price: usd(40) } } });
  const cards = await proposed(await plan(12_000));
  expect(refusalOf(await cards.decide("approve", admin))).toEqual([403, "above_plan_cap"]);

  await policy({ planCap: usd(12_000) });
  expect((await world.changePolicy({ planCap: undefined })).planCap).toEqual(usd(12_000));
  const approver = await world.person("manager");
  const { bookings } = await ok((await proposed(await plan(12_000))).decide("approve", approver));
  await ok(admin.put(`users/${approver.user.id}/role`, { role: "operator" }));

  expect(await ledger()).toEqual([]);
  expect(bookings).toHaveLength(3);
  for (const { id } of bookings) {
    expect(await world.readBooking(id)).toMatchObject({
      status: "refused",
      refusal: { code: "above_approver_limit" },
    });
  }
});

test("two plans cannot share out more than the month's budget or a quote's capacity, nor book one case twice", async () => {
  const { monthSpend } = await ok(admin.get("workspace"));
  await policy({ monthlyBudget: usd(Number(monthSpend.amount) + 5000) });
  const { plan, caseIds, ledger } = await vessel();
  const pairs = [caseIds.slice(0, 1), caseIds.slice(1), caseIds.slice(0, 1)];
  const [first, second, twin] = await Promise.all(
    pairs.map(async (ids) => proposed(await plan(5000, { caseIds: ids }))),
  );

  await ok(first.decide("approve"));
  expect(refusalOf(await second.decide("approve"))).toEqual([409, "over_budget"]);
  expect(await ok(twin.decide("approve"))).toMatchObject({
    bookings: [],
    leftOut: [{ caseId: caseIds[0] }],
  });
  expect(await ledger()).toEqual([100]);
  expect(findingsIn(verifyBundle(await download(world, caseIds[0])))).toEqual([]);

  await world.changePolicy({ monthlyBudget: null });
  const tight = await vessel({ terms: { capacity: 800 } });
  const rivals = [tight.caseIds.slice(0, 1), tight.caseIds.slice(1)];
  const cards = await Promise.all(
    rivals.map(async (ids) => proposed(await tight.plan(5000, { caseIds: ids }))),
  );
  const answers = await Promise.all(cards.map(({ decide }) => decide("approve")));
  expect(answers.map(refusalOf).sort()).toEqual([
    [200, undefined],
    [409, "over_capacity"],
  ]);
});

test("a denial changes nothing, its reason stays out of the cases, and only a person proposes it again", async () => {
  const { plan, caseIds, ledger, shipments } = await vessel();
  const made = await plan(4000);
  await ok(operator.post("shipments", { ...shipments[1].body, eta: day(25) }));
  const cards = await proposed(made);
  expect(cards.leftOut.map(({ caseId }) => caseId)).toEqual([caseIds[1]]);

  const before = await world.readCase(caseIds[2]);
  await ok(cards.decide("deny", manager, { reason: "Customer 2 will wait." }));
  expect(await world.readCase(caseIds[2])).toMatchObject({
    version: before.version,
    status: "detected",
    bookings: [],
  });
  expect(allTextIn(await download(world, caseIds[2]))).not.toContain("Customer 2");
  expect(refusalOf(await cards.decide("approve"))).toEqual([409, "plan_denied"]);
  const robot = await world.person("integration");
  expect(refusalOf(await robot.post(`plans/${made.id}/proposals`))).toEqual([403, "denied_before"]);

  const again = await proposed(made);
  expect(refusalOf(await cards.decide("approve"))).toEqual([409, "digest_mismatch"]);
  await ok(again.decide("approve"));
  expect(await ledger()).toEqual([100]);
});

test("the same part can be flown again on a later plan", async () => {
  const { plan, caseIds, ledger } = await vessel();
  for (const flown of [[20], [20, 20]]) {
    await ok((await proposed(await plan(400, { caseIds: [caseIds[0]] }))).decide("approve"));
    expect(await ledger()).toEqual(flown);
  }
});

test("a plan's cards make one notification, and one warning that their quote is about to expire", async () => {
  const expiresAt = plusMs(world.clock.read(), 20 * minuteMs);
  const { plan } = await vessel({ terms: { expiresAt } });
  const receiver = await startReceiver();
  world.configure({ erp: receiver.asWebhook() });
  const { id } = await proposed(await plan(6000));
  await warnOfExpiries(world.services);
  await world.deliver();

  const about = { plan: { id, total: usd(6000) }, url: `https://scx.example.com/plans/${id}` };
  expect(receiver.events()).toMatchObject([
    {
      type: "approval.needed",
      data: { ...about, needsManager: true, title: `Approval needed: USD 6,000.00 on plan ${id}` },
    },
    { type: "quote.expiring", data: about },
  ]);
});

test("a plan's e-mail leads with what an approver asks, about the shipments that it sends", async () => {
  const lines = { 1: { latenessCost: undefined }, 6: { item: "Long ".repeat(38).trim() } };
  const late = await lateVessel(operator, day, { size: 6, fieldsOf: (n) => ({ line: lines[n] }) });
  const { caseIds } = late;
  const { priced } = await ok(operator.post("shared-quotes", airRate(day, { caseIds })));
  const optionId = priced.find(({ caseId }) => caseId === caseIds[0]).option.id;
  const wishes = { pinned: [{ caseId: caseIds[0], optionId }], excluded: [caseIds[1]] };
  const server = await startMailServer();
  world.configure({ mail: server.asChannel() });
  await proposed(await ok(operator.post("plans", { caseIds, budget: usd(9000), ...wishes })));
  await world.deliver();

  const { text } = server.mails.find(({ subject }) => subject.startsWith("Approval needed"));
  expect(text).toContain(
    [
      "Shipments: 5 to be sent faster, with 1 more left to wait",
      "Customers: Customer 6 Ltd, Customer 5 Ltd, Customer 4 Ltd and 2 more",
      `Goods: 100 × ${"Long ".repeat(10)}Lon…; 100 × Pump 5; 100 × Pump 4 and 2 more`,
      "Waiting costs: At least USD 5,800.00. It is not known on 1 shipment.",
      "This costs: USD 2,200.00, with Northwind Air",
      "Loss avoided: USD 5,800.00",
    ].join("\n"),
  );
});

test("people hear once that a plan is being booked, and a program hears of each booking", async () => {
  const { plan, ledger } = await vessel();
  const [erp, chat] = [await startReceiver(), await startReceiver()];
  const events = ["booking.booked"];
  world.configure({ erp: { ...erp.asWebhook(), events }, chat: { ...chat.asSlack(), events } });
  const { id, decide } = await proposed(await plan(6000));
  const { bookings } = await ok(decide("approve", manager));
  await ledger();
  await world.deliver();

  expect(
    erp
      .events()
      .map(({ data }) => data.bookingId)
      .sort(),
  ).toEqual(bookings.map(({ id }) => id).sort());
  expect((await world.outbox()).filter(({ channel }) => channel === "chat")).toMatchObject([
    { status: "delivered", title: `Being booked: USD 6,000.00 on plan ${id}`, remark: null },
  ]);
});

test("a closed case waits, a slip is named, and the workbook keeps text as text", async () => {
  const fields = { 1: { reference: "=1+1" }, 2: { reference: "000123" } };
  const { plan, caseIds, shipments } = await vessel({ fields });
  await ok(operator.post("shipments", { ...shipments[2].body, eta: day(3) }));
  const made = await plan(3000);
  expect(made.choices[2]).toMatchObject({ optionId: null, units: 0, why: "The case is closed." });

  const detailOf = async (body) => {
    const answer = await operator.post("plans", { caseIds, budget: usd(1), ...body });
    return [answer.status, answer.body.detail];
  };
  expect(await detailOf({ caseIds: ["SCX-0"] })).toEqual([422, "There is no case SCX-0."]);
  expect(await detailOf({ excluded: ["SCX-0"] })).toEqual([
    422,
    "SCX-0 is excluded, but is not one of the plan's cases.",
  ]);
  expect(await detailOf({ caseIds: Array.from({ length: 1001 }, (_, at) => `C${at}`) })).toEqual([
    422,
    expect.stringMatching(/1,?000/),
  ]);

  const file = await fetch(`${world.url}/api/v1/plans/${made.id}/workbook`, {
    headers: operator.headers,
  });
  const { sheets } = await readXlsx(await file.arrayBuffer());
  expect(sheets.map(({ name }) => name)).toEqual(["Cases", "Summary", "Other budgets"]);
  expect(sheets[0].rows.slice(0, 3).map((row) => [row[0], row[4], row[7]])).toEqual([
    ["Shipment", "Units to send", "Cost, USD"],
    ["=1+1", 50, 1000],
    ["000123", 100, 2000],
  ]);
});
