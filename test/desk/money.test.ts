import { afterAll, afterEach, describe, expect, test } from "vitest";
import { refreshQueue } from "../../src/desk/queue/relist.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { codesIn, download, forged, textOf } from "../evidence/support.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, admin, day, readCase } = world;

const perUnit = (dollars: number) => ({ basis: "per_unit", amount: usd(dollars) });
const setCosts = (costs) =>
  world.changePolicy({ latenessCosts: { default: null, customers: [], ...costs } });
afterEach(() => setCosts({}));

async function revise(reference: string, ...changes) {
  const { linesDigest } = await ok(operator.get(`shipments/${reference}`));
  const body = { expectedDigest: linesDigest, changes };
  return operator.post(`shipments/${reference}/line-changes`, body);
}

/** What the queue's own table holds, and so sorts and adds up by. */
async function moneyAtRisk(reference: string) {
  const rows = world.services.db.selectFrom("queue").select("loss_minor");
  const row = await rows.where("shipment_reference", "=", reference).executeTakeFirstOrThrow();
  return usd(row.loss_minor / 100);
}

describe("a line's terms", () => {
  test("are set from the console, reach the queue, and outlast a sheet with blank cells", async () => {
    const { reference, caseId, body } = await world.lateShipment();
    await ok(revise(reference, { line: 1, latenessCost: perUnit(75), stockCover: 40 }));
    expect(await moneyAtRisk(reference)).toEqual(usd(15_000));

    await ok(operator.post("shipments", body));
    const shown = await readCase(caseId);
    expect(shown).toMatchObject({ version: 2, risk: { units: 200 }, lossOfWaiting: usd(15_000) });
    expect(shown.evidence.map(({ text }) => text)).toContain(
      "Line 1: stock cover changed from none to 40 units. " +
        "Line 1: cost of lateness changed from none to USD 75.00 a unit.",
    );

    const { lines } = await ok(revise(reference, { line: 1, latenessCost: null }));
    expect(lines).toEqual([
      { id: "L1", units: 240, unitsDelivered: 0, promisedBy: day(10), stockCover: 40 },
    ]);
  });

  test("are not put on lines that have changed since they were seen", async () => {
    const { reference, body } = await world.lateShipment();
    const { linesDigest } = await ok(operator.get(`shipments/${reference}`));
    const lines = [{ units: 5, promisedBy: day(3) }, ...body.lines];
    await ok(operator.post("shipments", { ...body, lines }));

    const stale = { expectedDigest: linesDigest, changes: [{ line: 1, stockCover: 5 }] };
    const answers = [
      await operator.post(`shipments/${reference}/line-changes`, stale),
      await revise(reference, { line: 3, stockCover: 5 }),
      await revise(reference, { line: 1, stockCover: 5 }, { line: 1, stockCover: 6 }),
    ];
    const codes = answers.map((answer) => answer.body.code);
    expect(codes).toEqual(["lines_changed", "line_missing", "repeated_line"]);
    expect((await ok(operator.get(`shipments/${reference}`))).lines).toEqual(
      lines.map((line) => ({ ...line, id: expect.any(String), unitsDelivered: 0 })),
    );
  });

  test("revalue an open card when the cost changes, and void it when the cover does", async () => {
    const { reference, card } = await world.cardFor("manual");
    const readCard = () => ok(operator.get(`proposals/${card.id}`));
    expect((await readCard()).revalued).toBeNull();

    await ok(revise(reference, { line: 1, latenessCost: perUnit(10) }));
    expect(await readCard()).toMatchObject({
      status: "ready_for_human_approval",
      revalued: { netBenefit: usd(-1800) },
    });
    await ok(revise(reference, { line: 1, stockCover: 40 }));
    expect((await world.decide(card, "approve")).body.code).toBe("case_version_changed");
  });
});

describe("the policy's costs of lateness", () => {
  const customers = [{ customer: "Example Motors", cost: perUnit(50) }];
  const forMotors = () => ({
    lines: [{ units: 240, promisedBy: day(10), customer: "example motors" }],
  });

  test("move the money at risk of cases that are already in the queue", async () => {
    const [theirs, other] = [await world.lateShipment(forMotors()), await world.lateShipment()];
    await setCosts({ default: perUnit(2), customers });
    await refreshQueue(world.services);
    expect(await moneyAtRisk(theirs.reference)).toEqual(usd(12_000));
    expect(await moneyAtRisk(other.reference)).toEqual(usd(480));
  });

  test("are kept by a change of policy that leaves them out", async () => {
    const { version, latenessCosts, ...terms } = await setCosts({ customers });
    const change = { ...terms, defaultConfidence: 0.7, expectedVersion: version };
    expect(await ok(admin.put("policy", change))).toMatchObject({ latenessCosts: { customers } });
  });

  test("name a customer once, in a currency that has a rate", async () => {
    const twice = [...customers, { customer: "EXAMPLE MOTORS", cost: perUnit(1) }];
    await expect(setCosts({ customers: twice })).rejects.toThrow("repeated_customer");
    const yen = { basis: "fixed", amount: { amount: "900", currency: "JPY" } };
    await expect(setCosts({ default: yen })).rejects.toThrow("no_exchange_rate");
  });

  test("are recomputed from the bundle as they stood at the decision", async () => {
    await setCosts({ customers });
    const { caseId } = await world.lateShipment(forMotors());
    const option = await world.quote(caseId, "manual");
    await ok(world.decide(await world.propose(caseId, option.id), "approve"));
    await setCosts({ default: perUnit(1) });

    const files = await download(world, caseId);
    expect(codesIn(verifyBundle(files))).toEqual([]);
    expect(textOf(files, "recovery-packet.md")).toContain(
      "Cost of waiting: USD 12,000.00. On 240 units, the cost of lateness is the policy's for " +
        "Example Motors: USD 50.00 a unit.",
    );

    const otherCosts = forged(files, ({ context }) => {
      for (const { entry } of context) delete entry.data.policy?.latenessCosts;
    });
    expect(codesIn(verifyBundle(otherCosts))).toEqual([
      "part_altered",
      "score_differs",
      "loss_differs",
    ]);
  });
});

describe("a rate", () => {
  const rate = { per: "kg", price: usd(4), unitWeightKg: 2.5, minimumCharge: usd(500) };
  const rated = (fields = {}) => ({
    connector: "manual",
    mode: "air",
    eta: day(5),
    rate,
    ...fields,
  });
  const mostlyOnTime = () => ({
    lines: [
      { units: 300, promisedBy: day(10), stockCover: 60 },
      { units: 500, promisedBy: day(30) },
    ],
  });

  test("becomes an option that, once booked, resolves the case and verifies", async () => {
    const carrier = await world.addCarrier();
    const { caseId } = await world.lateShipment(mostlyOnTime());
    const preview = await ok(operator.post(`cases/${caseId}/splits/preview`, rated()));
    expect(preview).toMatchObject({ unitsProtected: 240, cost: usd(2400) });
    expect((await readCase(caseId)).options).toEqual([]);

    const option = await ok(
      operator.post(`cases/${caseId}/splits`, rated({ connector: carrier.name })),
    );
    expect(option).toMatchObject({ ...preview, keepsPromise: true });
    await ok(world.decide(await world.propose(caseId, option.id), "approve"));
    await world.work();
    expect(carrier.ledger.bookings).toMatchObject([{ units: 240, cost: usd(2400) }]);
    expect((await readCase(caseId)).status).toBe("resolved");

    const files = await download(world, caseId);
    expect(codesIn(verifyBundle(files))).toEqual([]);
    const padded = forged(files, ({ entries }) => {
      entries.find(({ entry }) => entry.data.option).entry.data.option.split.rate.unitWeightKg = 2;
    });
    expect(codesIn(verifyBundle(padded))).toEqual(["split_differs"]);
  });

  test("is challenged once fewer units would do, and a new version works it out again", async () => {
    const { caseId, reference } = await world.lateShipment(mostlyOnTime());
    const first = await ok(operator.post(`cases/${caseId}/splits`, rated()));
    await ok(revise(reference, { line: 1, stockCover: 200 }));

    const { challenges } = await world.propose(caseId, first.id);
    expect(challenges[0].findings).toContainEqual({
      code: "split_too_large",
      message: "It pays for 240 units, and 100 units would now do.",
    });
    const again = await ok(
      operator.post(`cases/${caseId}/splits`, rated({ supersedes: first.id })),
    );
    expect(again).toMatchObject({ unitsProtected: 100, cost: usd(1000), quoteVersion: 2 });
  });

  test.each([
    ["rate.minimumCharge", { ...rate, minimumCharge: { amount: "5.00", currency: "EUR" } }],
    ["rate.unitWeightKg", { ...rate, unitWeightKg: 0 }],
    ["rate.per", { ...rate, per: "lb" }],
  ])("with a bad %s is refused by that name", async (field, bad) => {
    const { caseId } = await world.lateShipment();
    const { status, body } = await operator.post(`cases/${caseId}/splits`, rated({ rate: bad }));
    expect([status, body.field]).toEqual([422, field]);
  });
});
