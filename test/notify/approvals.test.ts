import { afterEach, describe, expect, test } from "vitest";
import { followUpApprovals } from "../../src/desk/decisions/follow-up.ts";
import { refreshQueue } from "../../src/desk/queue/relist.ts";
import { dayMs, hourMs, minuteMs, plusMs } from "../../src/domain/time.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { allTextIn, download, findingsIn } from "../evidence/support.ts";
import { ok, usd } from "../support/world.ts";
import { startMailServer } from "./receivers.ts";
import { openNotifyingWorld, publicUrl } from "./support.ts";

const world = await openNotifyingWorld();
const { operator, manager, admin, clock, services } = world;
const [colleague, second] = [await world.person("operator"), await world.person("manager")];
const { version: _, ...usual } = await ok(admin.get("policy"));

const setAbsence = (who, deputy, days?: number, by = who) =>
  by.put(`colleagues/${who.user.id}/absence`, {
    deputyId: deputy?.user.id ?? null,
    awayUntil: days === undefined ? null : world.day(days),
  });

afterEach(async () => {
  for (const who of [operator, colleague, manager, second, admin]) await ok(setAbsence(who, null));
  clock.advance(32 * dayMs);
  await world.changePolicy(usual);
});

/** `sent` does the background work, and gives the mails since it was last asked. */
async function withMail() {
  const server = await startMailServer();
  world.configure({ mail: server.asChannel({ to: [], toPeopleConcerned: true }) });
  return async function sent(subject = "") {
    while ((await refreshQueue(services)) + (await followUpApprovals(services)) > 0);
    await world.deliver();
    return server.mails.splice(0).filter((mail) => mail.subject.startsWith(subject));
  };
}

const readersOf = (mails) => mails.flatMap(({ deliveredTo }) => deliveredTo).sort();
const addressesOf = (...people) => people.map(({ user }) => user.email).sort();
const listed = async (who, query: string) =>
  (await ok(who.get(`cases?${query}`))).items.map(({ id }) => id);

function pumpsForAcme() {
  const latenessCost = { basis: "per_unit", amount: usd(100) };
  const goods = { item: "Pumps", customer: "Acme", purchaseOrder: "PO-7", latenessCost };
  return world.lateShipment({ lines: [{ units: 240, promisedBy: world.day(10), ...goods }] });
}

test("a card's mail answers an approver, and a cancellation's speaks of cancelling", async () => {
  const sent = await withMail();
  await world.changePolicy({ exchangeRates: { EUR: "1.10" } });
  const { caseId } = await pumpsForAcme();
  const carrier = await world.addCarrier();
  const cost = { amount: "3000.00", currency: "EUR" };
  const option = await world.quote(caseId, carrier.name, { provider: "Nordluft", cost });
  await world.quote(caseId, "manual", { provider: "Slowboat", mode: "ocean", eta: world.day(15) });
  const card = await world.propose(caseId, option.id);

  const [mail] = await sent();
  const dates = `promised ${world.day(10)}, expected ${world.day(20)}`;
  expect(mail.subject).toBe(`Approval needed: EUR 3,000.00 on ${caseId} for Acme`);
  expect(mail.text).toContain(
    [
      "Customer: Acme",
      "Goods: 240 × Pumps (order PO-7)",
      `How late: 10 days late, ${dates}`,
      "Waiting costs: USD 24,000.00",
      "This costs: EUR 3,000.00, which is USD 3,300.00, by air with Nordluft",
      `It lands: ${world.day(5)}, in time for the promise`,
      `Also offered: Slowboat, USD 4,200.00 by ocean, lands ${world.day(15)}. It misses the promise.`,
      "",
      `Open the card: ${publicUrl}/proposals/${card.id}`,
      "",
      "Details",
    ].join("\n"),
  );

  const { booking } = await ok(world.decide(card, "approve"));
  await world.work();
  const path = `bookings/${booking.id}/cancellation-proposals`;
  const cancellation = await ok(operator.post(path, { reason: "No need." }));
  const [cancelling] = await sent("Approval needed: a cancellation");
  expect(cancelling.text).toContain(
    `To cancel: The booking with Nordluft\nIf it is cancelled: 10 days late, ${dates}\nBeing late then costs: USD 24,000.00`,
  );
  expect(cancelling.text).toContain("Open the cancellation:");
  expect(cancelling.text).not.toMatch(/goes to the carrier|This costs|card is waiting/);
  await ok(world.decide(cancellation, "deny"));
});

test("a phone order that is only taken is said to be with nobody but its taker", async () => {
  const { caseId, bookingId } = await world.approved("manual");
  await ok(operator.post(`bookings/${bookingId}/take`));
  const shown = await world.readCase(caseId);
  expect(shown.bookings).toMatchObject([{ status: "acknowledged", label: "Taken, not confirmed" }]);
  expect(shown.nextStep.title).toBe("Phone the order through, and record the answer");
  const files = await download(world, caseId);
  expect(JSON.stringify(shown) + allTextIn(files)).not.toMatch(/has the request/);
});

describe("a case whose best quote a limit bars", () => {
  test("says by how much, asks the admins once, and is ready when the cap is raised", async () => {
    const sent = await withMail();
    const { caseId } = await pumpsForAcme();
    const option = await world.quote(caseId, "manual", { provider: "Nordluft", cost: usd(12_000) });
    expect(await world.readCase(caseId)).toMatchObject({
      stage: "blocked",
      recommendation: { action: "wait", reason: "The best quote is over the cap." },
      blocked: { limits: [{ kind: "cap", overBy: usd(2000), mustBe: usd(12_000) }] },
      nextStep: {
        title: "The best quote is USD 2,000.00 over the cap",
        detail: "Test admin can raise the cap. The quote is from Nordluft, for USD 12,000.00.",
      },
    });

    expect(await ok(operator.post(`cases/${caseId}/limit-request`))).toEqual({ isMailed: true });
    await ok(colleague.post(`cases/${caseId}/limit-request`));
    const asked = await sent();
    expect(readersOf(asked)).toEqual(addressesOf(admin));
    expect(asked[0].text).toContain("It needs the cap at USD 12,000.00.");
    expect(await listed(admin, "awaitingMyApproval=true")).toEqual([caseId]);
    expect(await listed(manager, "awaitingMyApproval=true")).toEqual([]);
    expect((await world.tryToPropose(caseId, option.id, admin)).body.code).toBe(
      "above_absolute_cap",
    );

    await world.changePolicy({ absoluteCap: usd(12_000) });
    expect(readersOf(await sent("Ready to go ahead"))).toEqual(addressesOf(operator));
    expect(await listed(operator, "stage=ready_to_propose")).toEqual([caseId]);
    expect((await operator.post(`cases/${caseId}/limit-request`)).body.code).toBe("not_blocked");
  });

  test("keeps the budget out of its bundle, and moves on when an admin says no", async () => {
    const sent = await withMail();
    await world.changePolicy({ monthlyBudget: usd(1234) });
    const { caseId } = await pumpsForAcme();
    await world.quote(caseId, "manual");
    const { title } = (await world.readCase(caseId)).nextStep;
    expect(title).toBe("The best quote is USD 2,966.00 over the monthly budget");

    await ok(operator.post(`cases/${caseId}/limit-request`));
    await ok(admin.post(`cases/${caseId}/limit-refusal`, { reason: "Not this month." }));
    expect(readersOf(await sent("The policy stays"))).toEqual(addressesOf(operator));
    expect((await world.readCase(caseId)).nextStep.kind).toBe("get_quotes");
    expect(await listed(admin, "awaitingMyApproval=true")).toEqual([]);

    const files = await download(world, caseId);
    expect(findingsIn(verifyBundle(files))).toEqual([]);
    expect(allTextIn(files)).not.toMatch(/2,966|1,234|\b296600\b|\b123400\b/);
  });

  test.each([
    [[{ cost: { amount: "900.00", currency: "GBP" } }], "blocked", /in GBP, with no exchange rate/],
    [[{ cost: usd(25_000) }], "better_to_wait", /Get new quotes/],
    [[{ cost: usd(12_000) }, {}], "ready_to_propose", /Propose the best quote/],
    [
      [{ cost: usd(12_000) }, { unitsProtected: 24, cost: usd(2400) }],
      "ready_to_propose",
      /next best/,
    ],
  ])("with the quotes %j is %s", async (quotes, stage, title) => {
    const { caseId } = await pumpsForAcme();
    for (const quote of quotes)
      await world.quote(caseId, "manual", {
        ...quote,
        confidence: quote.unitsProtected ? 0.5 : 0.9,
      });
    const shown = await world.readCase(caseId);
    expect([shown.stage, shown.nextStep.title]).toEqual([stage, expect.stringMatching(title)]);
  });
});

describe("a card that waits too long", () => {
  test("goes once to the deputy who may approve it, even one who muted cards", async () => {
    const sent = await withMail();
    await ok(setAbsence(manager, second));
    await ok(setAbsence(admin, colleague));
    await ok(second.send("PATCH", "me/notifications", { approvals: false }));
    const { caseId, card } = await world.cardFor("manual", { cost: usd(7000) });

    clock.advance(4 * hourMs - minuteMs);
    expect(await sent("Still waiting")).toEqual([]);
    clock.advance(minuteMs);
    expect(readersOf(await sent("Still waiting"))).toEqual(addressesOf(second));
    expect((await world.readCase(caseId)).nextStep.detail).toMatch(/has gone to Test manager/);
    clock.advance(8 * hourMs);
    expect(await sent("Still waiting")).toEqual([]);
    await ok(world.decide(card, "approve", second));
    expect(findingsIn(verifyBundle(await download(world, caseId)))).toEqual([]);
    await ok(second.send("PATCH", "me/notifications", { approvals: true }));
  });

  test("goes sooner if its quote runs out, and to the other managers if nobody is named", async () => {
    const sent = await withMail();
    const { caseId } = await world.lateShipment();
    const terms = { cost: usd(7000), expiresAt: plusMs(clock.read(), 3 * hourMs) };
    await world.propose(caseId, (await world.quote(caseId, "manual", terms)).id, manager);
    clock.advance(2 * hourMs);
    expect(readersOf(await sent("Still waiting"))).toEqual(addressesOf(second, admin));
  });
});

describe("somebody who is away", () => {
  test("hands over cases, cards and mail at once, and no authority, until the day is over", async () => {
    const sent = await withMail();
    const waiting = await world.cardFor("manual", { cost: usd(7000) });
    await world.assign(waiting.caseId, manager);
    await sent();

    await ok(setAbsence(manager, colleague, 1));
    const [handOver, ...others] = await sent();
    expect([handOver.deliveredTo, others]).toEqual([addressesOf(colleague), []]);
    expect(handOver.text).toMatch(
      new RegExp(`1 card that they could approve\\n- ${waiting.caseId}`),
    );
    expect(await listed(colleague, "owner=me")).toEqual([waiting.caseId]);
    expect((await world.readCase(waiting.caseId)).standIn.id).toBe(colleague.user.id);
    const { body } = await world.decide(waiting.card, "approve", colleague);
    expect(body.code).toBe("above_approver_limit");

    await world.cardFor("manual", { cost: usd(7000) });
    const mails = await sent("Approval needed");
    expect(readersOf(mails)).toEqual(addressesOf(colleague, second, admin));
    const covering = mails.filter(({ text }) => text.includes("standing in for Test manager"));
    expect(readersOf(covering)).toEqual(addressesOf(colleague));

    clock.advance(2 * dayMs);
    expect(await listed(colleague, "owner=me")).toEqual([]);
    await world.cardFor("manual", { cost: usd(7000) });
    expect(readersOf(await sent("Approval needed"))).toEqual(addressesOf(manager, second, admin));
  });

  test("does not make their deputy a second person", async () => {
    await ok(setAbsence(manager, second, 3));
    const { caseId } = await world.lateShipment();
    const option = await world.quote(caseId, "manual", { cost: usd(7000) });
    const card = await world.propose(caseId, option.id, second);
    expect((await world.decide(card, "approve", second)).body.code).toBe("second_person_required");
  });

  test("needs a deputy who is there, and only an admin speaks for another", async () => {
    const codeOf = async (...change) => (await setAbsence(...change)).body.code;
    expect(await codeOf(manager, null, 2)).toBe("deputy_required");
    expect(await codeOf(manager, manager, 2)).toBe("not_a_deputy");
    expect(await codeOf(manager, await world.person("viewer"), 2)).toBe("not_a_deputy");
    expect(await codeOf(manager, second, -1)).toBe("away_out_of_range");
    expect(await codeOf(manager, second, 2, operator)).toBe("role_not_allowed");
    await ok(setAbsence(manager, second, 2, admin));
    expect(await codeOf(second, manager, 2)).toBe("deputy_away");
    await ok(setAbsence(second, admin, 2));
    const { items } = await ok(operator.get("colleagues"));
    expect(items.find(({ id }) => id === manager.user.id).standIn.id).toBe(admin.user.id);
  });
});
