import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { recordShipments } from "../../src/desk/shipments/record-shipments.ts";
import { dayMs, statedTime } from "../../src/domain/time.ts";
import { hasParts, lookedUp, planSearch } from "../../src/store/find/search.ts";
import { importFile } from "../imports/support.ts";
import { ok, openWorld } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, admin, day, services } = world;

const list = (path, query, who = operator) => ok(who.get(`${path}?${new URLSearchParams(query)}`));
const references = async (query) =>
  (await list("shipments", query)).items.map(({ reference }) => reference);
const best = async (search) => (await list("search", { search })).best;

function ship(reference, line = {}, fields = {}) {
  const lines = [{ units: 10, promisedBy: day(10), ...line }];
  return world.lateShipment({ reference, lines, ...fields });
}

describe("search", () => {
  test("any part of any value finds its shipment and its case, and says what matched", async () => {
    const identifiers = [
      { type: "container", value: "MSKU 907032-3" },
      { type: "bill_of_lading", value: "MAEU/2291.5566" },
    ];
    const line = { purchaseOrder: "4500-88123", customer: "Søren Müller", item: "Hydraulic pumps" };
    const { caseId } = await ship("SH-1041", line, { identifiers });
    await ship("SH-2041", { customer: "Acme", item: "Pump seals" });

    const expected = {
      ku9070: ["container"],
      "msku 9070323": ["container"],
      "９０７０３２３": ["container"],
      "h 104": ["reference"],
      "2291-55": ["bill_of_lading"],
      "0088123": ["purchase_order"],
      "PO 450088123": ["purchase_order"],
      "PO#4500-88123": ["purchase_order"],
      "SOREN MULL": ["customer"],
      draul: ["item"],
      "pumps, müller": ["item", "customer"],
      [caseId.toLowerCase().replaceAll("-", " ")]: ["case"],
    };
    for (const [search, kinds] of Object.entries(expected)) {
      const matched = kinds.map((kind) => ({ kind }));
      const { items } = await list("shipments", { search });
      expect(items, search).toMatchObject([{ reference: "SH-1041", matched }]);
      expect((await list("cases", { search })).items, search).toMatchObject([
        { id: caseId, matched },
      ]);
      expect(await best(search), search).toMatchObject([{ reference: "SH-1041", caseId, matched }]);
    }
    expect((await best("ku9070"))[0].matched).toEqual([
      { kind: "container", value: "MSKU 907032-3" },
    ]);
    // No part runs from the end of one value into the next.
    expect(await references({ search: "mullerhydraulic" })).toEqual([]);
  });

  test("words find them in two values, even where another shipment has them in one", async () => {
    await ship("TWO-A", { customer: "Zenith Valves" });
    await ship("TWO-B", { customer: "Zenith", item: "Ball valves" });
    const search = "zenith valves";
    expect(await references({ search })).toEqual(["TWO-A", "TWO-B"]);
    expect((await list("cases", { search })).items).toHaveLength(2);
    expect(await best(search)).toMatchObject([{ isExact: true }, { reference: "TWO-B" }]);
  });

  test("symbols are text, and never a pattern", async () => {
    await ship("COTTON", { item: "Shirts 7100% cotton" });
    await ship("LINEN", { item: "Shirts 71000 linen" });
    await ship("UNDER_SCORE");
    await ship("BACK\\SLASH");
    const expected = {
      "%": ["COTTON"],
      "7100%": ["COTTON"],
      "shirts%linen": [],
      _: ["UNDER_SCORE"],
      l_nen: [],
      "\\": ["BACK\\SLASH"],
      "' | ! :*": [],
    };
    for (const [search, found] of Object.entries(expected)) {
      expect(await references({ search }), search).toEqual(found);
    }
    expect((await operator.get("shipments?search=%00")).status).toBe(422);
  });

  test("it follows a new container number, a booking, and a case that closes", async () => {
    const carrier = await world.addCarrier();
    const { reference, body, caseId, bookingId, option } = await world.approved(carrier.name);
    await world.work();
    const { receipt, wireReference } = await world.readBooking(bookingId);
    const { bookingReference } = receipt;
    const withBox = (value) => ({ ...body, identifiers: [{ type: "container", value }] });
    await ok(operator.post("shipments", withBox("TGHU5550001")));
    expect(await best("hu555")).toMatchObject([{ reference, daysLate: 0 }]);
    await ok(operator.post("shipments", { ...withBox("TGHU6660002"), deliveredAt: day(0) }));

    expect(await best("hu555")).toEqual([]);
    const cases = [{ id: caseId, status: "closed" }];
    expect(await best("hu666")).toMatchObject([{ reference, cases, caseId: null }]);
    expect(await best(bookingReference.toLowerCase())).toMatchObject([
      { caseId, matched: [{ kind: "recovery_booking", value: bookingReference }] },
    ]);
    expect(await best(`Our order: ${wireReference.toLowerCase()}`)).toMatchObject([
      { caseId, matched: [{ kind: "recovery_booking", value: bookingId }] },
    ]);
    for (const ours of [receipt.id.toUpperCase(), option.id.toLowerCase()]) {
      expect(await best(ours)).toMatchObject([{ reference, caseId }]);
    }
    expect((await list("cases", { search: "hu666" })).items).toMatchObject(cases);
  });

  test("a forwarder's name finds the cases that it has quoted on", async () => {
    const { reference, caseId } = await world.lateShipment();
    await world.quote(caseId, "manual", { provider: "Kestrel Forwarding" });
    const matched = [{ kind: "forwarder", value: "Kestrel Forwarding" }];
    expect(await best("kestrel")).toMatchObject([{ reference, caseId, matched }]);
    expect((await list("cases", { search: "kestrel" })).items).toMatchObject([{ id: caseId }]);
  });

  test("a shipment too large for the index is still found by its last line", async () => {
    const itemOf = (at) => `${"x".repeat(900)} part ${at} end`;
    const lines = Array.from({ length: 250 }, (_, at) => ({
      units: 1,
      promisedBy: day(30),
      item: itemOf(at),
    }));
    await ship("HUGE", {}, { lines });
    expect(await references({ search: "part249end" })).toEqual(["HUGE"]);
    expect(await references({ search: "part250end" })).toEqual([]);
  });

  test("the box puts the very value first, then the queue, and says that there is more", async () => {
    const lines = [{ units: 1, promisedBy: statedTime(day(10)) }];
    const onTime = Array.from({ length: 60 }, (_, at) => ({ reference: `A-BULK-${at}`, lines }));
    await recordShipments(services, operator.user, [...onTime, { reference: "BULK", lines }]);
    await ship("Z-BULK");

    const found = await list("search", { search: "bulk" });
    expect(found.best.slice(0, 3)).toMatchObject([
      { reference: "BULK", isExact: true },
      { reference: "Z-BULK", isExact: false },
      { reference: "A-BULK-0" },
    ]);
    expect(found.hasMore).toBe(true);
    expect(await list("shipments", { search: "bulk", limit: 40 })).toMatchObject({ total: 62 });
  });

  test("the index is not asked for what nearly every shipment has", async () => {
    const own = await openWorld();
    onTestFinished(own.close);
    for (const reference of ["ORDER77", "ORDER88"]) await own.lateShipment({ reference });
    expect((await planSearch(own.services.db, "order77")).indexed).toEqual([["der7", "er77"]]);
    const { items } = await list("shipments", { search: "order77" }, own.operator);
    expect(items).toMatchObject([{ reference: "ORDER77" }]);

    // Each of these letters folds to several, which makes the most grams that a search can have.
    const longest = Array.from({ length: 200 }, (_, at) => String.fromCharCode(0x3300 + at));
    expect(await best(longest.join(""))).toEqual([]);
  });

  test("the index and a reading of every row find the same", async () => {
    const { db } = services;
    const text = fc.string({ unit: fc.constantFrom(..."abulk104- %'\\東é"), maxLength: 6 });
    await ship("東é'k1");
    const sameRows = fc.asyncProperty(text, async (typed) => {
      const search = await planSearch(db, typed);
      const [indexed, read] = [
        db.selectFrom(lookedUp(search).as("found")),
        db.selectFrom("shipment_list").where(hasParts(search)),
      ].map((query) => query.select("reference").orderBy("reference"));
      expect(await indexed.execute()).toEqual(await read.execute());
    });
    await fc.assert(sameRows, { seed: 17, numRuns: 80, examples: [["bulk1"], ["東ek"], ["'"]] });
  });
});

describe("lists", () => {
  const search = "sorted ltd";
  const add = (reference, line, eta) =>
    ship(reference, { customer: "Sorted Ltd", ...line }, { eta });

  async function pageByPage(path, query, between = async () => {}) {
    const found = [];
    let cursor = null;
    do {
      const page = await list(path, { search, limit: 1, ...query, ...(cursor && { cursor }) });
      found.push(...page.items.map((row) => row.reference ?? row.shipmentReference));
      cursor = page.nextCursor;
      await between();
    } while (cursor);
    return found.join("");
  }

  test("they sort by any column, page by page, with the blanks last", async () => {
    await add("A", { item: "valves", purchaseOrder: "PO-10" }, day(13));
    await add("B", { item: "=Bolts", purchaseOrder: "PO-9" }, day(22));
    await add("C", { item: "Écrous", purchaseOrder: "000123" }, day(13));
    await add("D", { promisedBy: day(-2) }, day(-3));
    await add("E", {}, undefined);

    const orders = {
      "-daysLate": "BACDE",
      daysLate: "DACBE",
      goods: "BCADE",
      "-goods": "ACBDE",
      purchaseOrder: "CBADE",
      promise: "DABCE",
      "-reference": "EDCBA",
    };
    for (const [sort, order] of Object.entries(orders)) {
      expect(await pageByPage("shipments", { sort }), sort).toBe(order);
      expect(await pageByPage("cases", { sort }), sort).toBe(order.replace("E", ""));
    }
    const { items } = await list("shipments", { search });
    expect(items.map(({ daysLate }) => daysLate)).toEqual([3, 12, 3, 2, null]);
    expect(await references({ search, minDaysLate: 3 })).toEqual(["A", "B", "C"]);
    expect(await references({ search, missedPromise: true })).toEqual(["D"]);
    expect(await references({ search, state: "delivered" })).toEqual([]);
  });

  test("overdue goods get later by the day, and that repeats no row of a list being read", async () => {
    const aDayPasses = async () => world.clock.advance(dayMs);
    expect(await pageByPage("shipments", { sort: "daysLate" }, aDayPasses)).toBe("DACBE");
    const { items } = await list("cases", { search, sort: "-daysLate", minDaysLate: 7 });
    expect(items).toMatchObject([{ daysLate: 12 }, { shipmentReference: "D", daysLate: 7 }]);
  });

  test("a cursor serves only the order that it came from", async () => {
    const { nextCursor } = await list("shipments", { sort: "goods", limit: 1 });
    for (const cursor of [nextCursor, "bm90IGpzb24"]) {
      const { body } = await operator.get(`shipments?sort=daysLate&cursor=${cursor}`);
      expect(body.code).toBe("bad_cursor");
    }
  });

  test.each(["shipments", "cases"])("the export of %s has the same rows, as text", async (name) => {
    const file = await list(`reports/${name}.csv`, { search, sort: "-daysLate", minDaysLate: 3 });
    expect(parse(file, { columns: true, bom: true })).toMatchObject([
      { Shipment: "B", "Days late": "12", Goods: "'=Bolts", PO: "PO-9" },
      { Shipment: "D", "Days late": "7", Goods: "" },
      { Shipment: "A", "Days late": "3" },
      { Shipment: "C", Goods: "Écrous", PO: "'000123" },
    ]);
  });

  test("the queue's export says when a step is due in the workspace's zone", async () => {
    const { timeZone } = services;
    onTestFinished(() => void Object.assign(services, { timeZone }));
    services.timeZone = "Asia/Kolkata";
    const [{ nextStep }] = (await list("cases", { search })).items;
    const [row] = parse(await list("reports/cases.csv", { search }), { columns: true, bom: true });
    expect(`${row["Due (Asia/Kolkata)"].replace(" ", "T")}+05:30`).toSatisfy(
      (due) => Date.parse(due) === Date.parse(`${nextStep.dueAt.slice(0, 16)}Z`),
    );
  });

  test("a view is one person's own, and its name replaces an earlier one", async () => {
    const viewer = await world.person("viewer");
    const save = (name, filters) => ok(viewer.put("views", { list: "queue", name, filters }));
    await save("very late", { minDaysLate: "7" });
    const view = await save("Very late", { minDaysLate: "14" });
    expect((await ok(viewer.get("views"))).items).toEqual([view]);
    expect(view).toMatchObject({ name: "Very late", filters: { minDaysLate: "14" } });

    expect((await ok(admin.get("views"))).items).toEqual([]);
    expect((await admin.delete(`views/${view.id}`)).status).toBe(404);
    await ok(viewer.delete(`views/${view.id}`));
    expect((await ok(viewer.get("views"))).items).toEqual([]);
  });
});

describe("the audit trail", () => {
  const sentences = async (query, who = operator) =>
    (await list("journal/entries", query, who)).items.map(({ sentence }) => sentence).reverse();

  test("a shipment's story reads as sentences, by case, shipment and person", async () => {
    const carrier = await world.addCarrier();
    const { caseId } = await ship("SH-7788", { units: 240 });
    const option = await world.quote(caseId, carrier.name, { provider: "Skyways" });
    await ok(world.decide(await world.propose(caseId, option.id), "approve", manager));
    await world.work();

    const order = "the order of USD 4,200 by air for SH-7788";
    const story = await sentences({ search: caseId.toLowerCase() });
    expect(story).toEqual(
      expect.arrayContaining([
        "Test operator entered details of SH-7788.",
        "A new case for SH-7788 is open, with 240 units at risk.",
        "Test operator added Skyways's quote of USD 4,200 by air for SH-7788.",
        "Test operator asked for approval of USD 4,200 by air for SH-7788.",
        "Test manager approved USD 4,200 by air for SH-7788.",
        `After sending Skyways ${order}, it is booked.`,
        "The case for SH-7788 is resolved.",
      ]),
    );
    expect(await sentences({ search: "h 778" })).toEqual([
      "What is known of SH-7788 changed.",
      ...story,
    ]);
    expect(await sentences({ search: "SH-7788", actorId: manager.user.id })).toEqual([
      "Test manager approved USD 4,200 by air for SH-7788.",
      `Test manager's approval cleared ${order} to go out.`,
      "The case for SH-7788 has an order that is not settled yet.",
    ]);
    expect(await sentences({ search: "no such thing" })).toEqual([]);
  });

  test("an undone import leaves the search, and its story is still found by its reference", async () => {
    const sheet = `reference,units,promisedBy,eta\nGONE-77,10,${day(10)},${day(20)}\n`;
    const { id } = await importFile(operator, sheet);
    expect(await references({ search: "gone-77" })).toEqual(["GONE-77"]);
    await ok(operator.post(`imports/${id}/undo`, { reason: "The wrong file." }));

    expect(await best("gone-77")).toEqual([]);
    expect(await sentences({ search: "gone-77" })).toContain(
      "The case for GONE-77 is closed: its import was undone.",
    );
  });

  test("only an admin reads of users and tokens", async () => {
    const added = "Exception Commander added Test manager as manager.";
    expect(await sentences({ actorId: "system" }, admin)).toContain(added);
    expect((await sentences({ actorId: "system" })).join()).not.toMatch(/added Test|token/);
  });
});
