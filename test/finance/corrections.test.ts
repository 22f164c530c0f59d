import { afterAll, describe, expect, test } from "vitest";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { download, findingsIn, textOf } from "../evidence/support.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";
import { financeIn } from "./support.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, admin } = world;
const { booked, cancel, importRows, rowOf, recordVariance, monthSpend } = financeIn(world);
const carrier = await world.addCarrier();
const reason = "Misheard on the phone.";

const answer = (id, terms) =>
  operator.post(`bookings/${id}/answer`, { answer: "confirmed", ...terms });
const correct = (id, terms, who = operator) =>
  who.post(`bookings/${id}/correction`, { ...terms, reason });
const withdraw = (id, who = operator) => who.post(`bookings/${id}/withdrawal`, { reason });
const codeOf = async (request) => (await request).body.code;

async function taken(quote = {}) {
  const story = await world.approved("manual", quote);
  await ok(operator.post(`bookings/${story.bookingId}/take`, {}));
  return story;
}

async function byPhone(terms, quote = {}) {
  const story = await taken(quote);
  await ok(answer(story.bookingId, terms));
  return story;
}

async function outside(bookingReference, cost = usd(4200)) {
  const { caseId } = await world.lateShipment();
  const said = { optionId: (await world.quote(caseId, "manual")).id, bookingReference, cost };
  const record = () => operator.post(`cases/${caseId}/outside-bookings`, said);
  return { caseId, record, id: (await ok(record())).id };
}

const settle = (id, terms = {}) =>
  ok(manager.post(`bookings/${id}/settlement`, { outcome: "booked", evidence: "Seen.", ...terms }));

async function packetOf(caseId) {
  const files = await download(world, caseId);
  expect(findingsIn(verifyBundle(files))).toEqual([]);
  return textOf(files, "recovery-packet.md");
}

describe("a booking's reference and price", () => {
  test("a slip that made a mismatch is put right by whoever typed it", async () => {
    const before = await monthSpend();
    const { bookingId, caseId } = await byPhone({ bookingReference: "AB-1", cost: usd(42000) });
    expect(await monthSpend()).toBe(before + 42000);

    expect(
      await ok(correct(bookingId, { bookingReference: "AB-7", cost: usd(4200) })),
    ).toMatchObject({
      status: "booked",
      standing: [{ bookingReference: "AB-7", cost: usd(4200) }],
      receipt: { corrections: [{ bookingReference: "AB-1", cost: usd(42000), reason }] },
    });
    expect(await monthSpend()).toBe(before + 4200);
    expect((await world.readCase(caseId)).status).toBe("resolved");
    expect(await packetOf(caseId)).toContain("from USD 42,000.00 to USD 4,200.00");
    expect(await codeOf(correct(bookingId, { bookingReference: "AB-7" }))).toBe(
      "nothing_to_correct",
    );
  });

  test("a price gets round neither an approver's limit nor the second person", async () => {
    const { caseId } = await world.lateShipment();
    const card = await world.propose(caseId, (await world.quote(caseId, "manual")).id, manager);
    const { id } = (await ok(world.decide(card, "approve", manager))).booking;
    await ok(operator.post(`bookings/${id}/take`, {}));
    await ok(answer(id, { bookingReference: "LIM-1" }));

    expect(await codeOf(correct(id, { cost: usd(4300) }))).toBe("manager_required");
    expect(await codeOf(correct(id, { cost: usd(420) }))).toBe("manager_required");
    expect(await codeOf(correct(id, { cost: usd(6000) }, manager))).toBe("second_person_required");
    expect(await codeOf(correct(id, { cost: usd(10001) }, admin))).toBe("above_absolute_cap");
    expect((await ok(correct(id, { cost: usd(6000) }, admin))).spend).toEqual(usd(6000));
    await packetOf(caseId);
  });

  test("a mismatch that is still not what was approved goes on waiting for a manager", async () => {
    const { bookingId } = await byPhone({ bookingReference: "MM-1", cost: usd(48000) });
    expect(await ok(correct(bookingId, { cost: usd(4800) }))).toMatchObject({
      status: "mismatch",
      spend: usd(4800),
    });
  });

  test("other terms in a ruling leave no second booking standing", async () => {
    const { bookingId } = await byPhone({ bookingReference: "RU-1", cost: usd(42000) });
    const kept = { bookingReference: "RU-2", cost: usd(4300) };
    expect((await settle(bookingId, kept)).standing).toEqual([kept]);
  });

  test("what the carrier itself said cannot be typed over", async () => {
    const { bookingId } = await booked(carrier);
    expect(await codeOf(correct(bookingId, { cost: usd(1) }, manager))).toBe("not_correctable");
  });

  test("invoices follow the right reference, and the wrong one is free again", async () => {
    const { bookingId } = await byPhone({ bookingReference: "INV-10" });
    await importRows(["X-1", "INV-10", "900", "USD"]);
    await ok(correct(bookingId, { bookingReference: "INV-70" }));
    expect(await rowOf(bookingId)).toMatchObject({ invoiced: null, spent: usd(4200) });
    expect((await ok(operator.get("invoices?search=X-1"))).items).toMatchObject([
      { status: "unmatched", unmatchedBecause: { code: "no_booking" } },
    ]);

    const other = await byPhone({ bookingReference: "INV-10" });
    const { invoices } = await importRows(
      ["X-2", "INV-10", "1", "USD"],
      ["X-3", "INV-70", "1", "USD"],
    );
    expect(invoices).toMatchObject([{ bookingId: other.bookingId }, { bookingId }]);
  });
});

describe("one carrier reference on two bookings", () => {
  test("is refused however it is typed, and names the other booking", async () => {
    const first = await byPhone({ bookingReference: "DUP-100" });
    const { bookingId, caseId, option } = await taken();
    const terms = { bookingReference: "dup 100" };
    expect((await answer(bookingId, terms)).body).toMatchObject({
      code: "reference_taken",
      detail: expect.stringContaining(first.bookingId),
    });

    const attested = { outcome: "booked", evidence: "Seen.", ...terms };
    expect(await codeOf(manager.post(`bookings/${bookingId}/attestation`, attested))).toBe(
      "reference_taken",
    );
    await ok(answer(bookingId, { bookingReference: "DUP-101", cost: usd(4300) }));
    const others = [
      correct(bookingId, terms),
      manager.post(`bookings/${bookingId}/settlement`, attested),
      operator.post(`cases/${caseId}/outside-bookings`, { optionId: option.id, ...terms }),
    ];
    for (const request of others) expect(await codeOf(request)).toBe("reference_taken");
  });

  test("is refused when both are typed at once, and allowed for two carriers", async () => {
    const stories = [await taken(), await taken(), await taken({ provider: "Other Air" })];
    const answers = await Promise.all(
      stories.map(({ bookingId }) => answer(bookingId, { bookingReference: "RACE-1" })),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 409]);
    expect(answers[2].status).toBe(200);
  });

  test("is recorded when the carrier reports it", async () => {
    const { theirs } = await booked(carrier);
    const reply = { status: "booked", bookingReference: theirs, cost: usd(4200) };
    carrier.nextOrders(fates.answered(201, reply));
    expect((await booked(carrier)).theirs).toBe(theirs);
  });
});

describe("withdrawing", () => {
  test("a phone order that nobody has taken frees its money, and it can be approved again", async () => {
    const before = await monthSpend();
    const { bookingId, caseId, option } = await world.approved("manual");
    expect(await ok(withdraw(bookingId))).toMatchObject({ isWithdrawn: true, allowed: [] });
    expect(await monthSpend()).toBe(before);
    expect(await rowOf(bookingId)).toBeUndefined();
    expect(await codeOf(operator.post(`bookings/${bookingId}/take`, {}))).toBe("already_taken");

    const { booking } = await ok(world.decide(await world.propose(caseId, option.id), "approve"));
    await ok(operator.post(`bookings/${booking.id}/take`, {}));
    expect(await codeOf(withdraw(booking.id, manager))).toBe("not_withdrawable");
    await packetOf(caseId);
  });

  test("a cancellation that nobody has taken leaves the booking standing", async () => {
    const { bookingId } = await byPhone({ bookingReference: "CAN-1" });
    await cancel(bookingId);
    expect(await ok(withdraw(bookingId))).toMatchObject({
      status: "booked",
      isWithdrawn: false,
      cancellations: [{ status: "refused" }],
    });
  });

  test("an outside booking leaves nothing in any total, and can be recorded again", async () => {
    const report = () => ok(operator.get("reports/spend"));
    const before = await report();
    const { id, caseId, record } = await outside("OUT-1");
    await settle(id);
    await recordVariance(id, "charge", usd(100));
    expect(await codeOf(record())).toBe("already_recorded");
    expect(await codeOf(withdraw(id))).toBe("role_not_allowed");

    await ok(withdraw(id, manager));
    expect(await report()).toEqual(before);
    expect((await world.readCase(caseId)).status).toBe("detected");
    await ok(withdraw((await ok(record())).id));
    await packetOf(caseId);
  });
});

describe("a later charge, credit or refund", () => {
  test("is corrected or withdrawn once, and then counts for nothing", async () => {
    const { bookingId, caseId } = await booked(carrier);
    const amend = (body) =>
      manager.post(`bookings/${bookingId}/variance-corrections`, { ...body, reason });
    await recordVariance(bookingId, "charge", usd(3100));
    await recordVariance(bookingId, "credit", usd(50));

    const replacement = { kind: "charge", amount: usd(310), reason: "Fuel." };
    await ok(amend({ number: 1, replacement }));
    expect(await codeOf(amend({ number: 1, replacement }))).toBe("variance_withdrawn");
    expect(await codeOf(amend({ number: 9 }))).toBe("variance_not_found");
    expect((await ok(amend({ number: 2 }))).variances).toMatchObject([
      { number: 3, ...replacement },
    ]);
    expect(await rowOf(bookingId)).toMatchObject({ variances: usd(310), spent: usd(4510) });
    expect(await packetOf(caseId)).toContain("| Later charges | USD 310.00 charge: Fuel. |");
  });

  test("is never more than was paid", async () => {
    const { bookingId } = await booked(carrier);
    const credit = { kind: "credit", amount: usd(4200.01), reason };
    expect(await codeOf(manager.post(`bookings/${bookingId}/variances`, credit))).toBe(
      "credit_above_paid",
    );

    await recordVariance(bookingId, "charge", usd(300));
    const { id: cancellationId } = await cancel(bookingId);
    const refund = (said) =>
      manager.post(`bookings/${bookingId}/refund`, {
        cancellationId,
        status: "refunded",
        evidence: reason,
        ...said,
      });
    expect((await refund({ amount: usd(45000) })).body).toMatchObject({
      code: "refund_above_paid",
      detail: "A refund of USD 45,000.00 is more than the USD 4,500.00 that was paid.",
    });
    expect((await ok(refund({ amount: usd(4500) }))).spend).toEqual(usd(0));
    expect((await ok(refund({ amount: usd(450) }))).spend).toEqual(usd(4050));
    await ok(refund({ status: "pending" }));
    expect(await rowOf(bookingId)).toMatchObject({ refunded: usd(0), held: usd(4200) });
  });
});
