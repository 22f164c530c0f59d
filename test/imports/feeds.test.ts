import { afterAll, describe, expect, test } from "vitest";
import { formatted, workbook } from "../feeds/support.ts";
import { csv, jan, openDesk } from "../shipments/support.ts";

const desk = await openDesk();
afterAll(() => desk.close());

const preview = (name, content, fields?) => desk.upload("imports/preview", name, content, fields);
const vanishedIn = async (name, content, fields?) =>
  (await preview(name, content, fields)).vanished.map(({ reference }) => reference);
const rowsOf = (...references) => [
  ["Ref", "Qty", "Due"],
  ...references.map((reference) => [reference, 10, jan(15)]),
];

describe("a mapping", () => {
  const sheet = (cells) => csv(Object.keys(cells), Object.values(cells));
  const order = { Auftrag: "M-1", Colli: 10, Termin: "03/02/2027" };
  const mapping = { reference: "Auftrag", units: "Colli", promisedBy: "Termin", eta: "Ankunft" };

  test("survives a column that is added, moved or renamed, and asks only about that", async () => {
    await desk.importing("werk 1.csv", sheet({ ...order, Ankunft: jan(12) }), {
      mapping,
      dateOrder: "dmy",
    });
    const added = await desk.importing(
      "werk 2.csv",
      sheet({ Notiz: "x", Ankunft: jan(13), ...order }),
    );
    expect(added).toMatchObject({
      mapping,
      warnings: ['The column "Notiz" is new, and is not read.'],
    });

    const renamed = sheet({ Notiz: "x", Eingang: jan(50), ...order });
    const { ready, questions } = await preview("werk 3.csv", renamed);
    expect([ready, questions.map(({ column }) => column)]).toEqual([false, ["Eingang"]]);
    await desk.importing("werk 3.csv", renamed, { columnUses: questions[0].choices[0].value });
    expect(await desk.atRisk("M-1")).toBe(10);
    expect(await preview("werk 4.csv", renamed)).toMatchObject({
      ready: true,
      unchanged: 1,
      feed: { name: "werk" },
    });
  });

  test("passes to another sender's sheet without the order of its dates", async () => {
    const theirs = await preview("ohio.csv", sheet({ ...order, Ankunft: jan(12), Dock: "A" }));
    expect(theirs).toMatchObject({ mapping, questions: [{ option: "dateOrder" }] });
  });

  test("takes up a revised ETA that is added, and keeps its reference", async () => {
    const cells = { PO: "M-2", Pcs: 10, Deadline: jan(15), ETA: jan(12) };
    await desk.importing("orders.csv", sheet(cells));
    await desk.importing("orders.csv", sheet({ ...cells, "Revised ETA": jan(25), Shipment: "X" }));
    expect(await desk.atRisk("M-2")).toBe(10);
  });
});

describe("sheets with the same headers", () => {
  test("are two feeds on two tabs", async () => {
    const tabs = (...sea) => workbook({ Air: rowsOf("A-1", "A-2"), Sea: rowsOf(...sea) });
    await desk.importing("open.xlsx", tabs("B-1", "B-2"), { sheet: "Air" });
    expect(await vanishedIn("open.xlsx", tabs("B-1", "B-2"), { sheet: "Sea" })).toEqual([]);
    const { feed } = await desk.importing("open.xlsx", tabs("B-1", "B-2"), { sheet: "Sea" });

    expect(feed.name).toBe("open, Sea");
    expect(await vanishedIn("open.xlsx", tabs("B-1"), { sheet: "Air" })).toEqual([]);
    expect(await vanishedIn("open.xlsx", tabs("B-1"), { sheet: "Sea" })).toEqual(["B-2"]);
  });

  test("are two feeds from two senders, each of which may rename its file", async () => {
    await desk.importing("north 4 Jan.csv", csv(...rowsOf("N-1", "N-2", "N-3")));
    expect(await vanishedIn("south.csv", csv(...rowsOf("Z-1", "Z-2")))).toEqual([]);
    await desk.importing("south.csv", csv(...rowsOf("Z-1", "Z-2")));

    expect(await vanishedIn("north 1 Feb.csv", csv(...rowsOf("N-1")))).toEqual(["N-2", "N-3"]);
    expect(await vanishedIn("download.csv", csv(...rowsOf("N-1", "N-2")))).toEqual(["N-3"]);
    expect(await vanishedIn("south.csv", csv(...rowsOf("Z-1")))).toEqual(["Z-2"]);
  });
});

describe("a reference", () => {
  const stored = (reference) =>
    desk.post({ reference, lines: [{ units: 5, promisedBy: jan(15) }] });
  const linesOf = async (reference) => (await desk.read(reference)).lines.map(({ units }) => units);

  test("is the same in any letter case, in one file or in two", async () => {
    expect(await desk.importing("case.csv", csv(...rowsOf("Ö-5", "ö-5")))).toMatchObject({
      created: 1,
    });
    const again = await preview("case.csv", csv(...rowsOf("ö-5", "ö-5")));
    expect(again).toMatchObject({ unchanged: 1, created: 0, vanished: [] });
  });

  test("stays two shipments where the store has both spellings", async () => {
    await stored("K-5");
    await stored("k-5");
    const report = await desk.importing("case.csv", csv(...rowsOf("k-5", "K-5")));
    expect(report).toMatchObject({ created: 0, updated: 2 });
    expect([await linesOf("K-5"), await linesOf("k-5")]).toEqual([[10], [10]]);
  });

  test("that was stored without its zeros, or with its apostrophe, is still that shipment", async () => {
    for (const reference of ["123", "'00456", "789"]) await stored(reference);
    const book = workbook(
      { Open: rowsOf(formatted(123), "'00456", "000789") },
      { numberFormat: "000000" },
    );
    const { changes } = await preview("zeros.xlsx", book);
    expect(changes.map(({ reference, change }) => [reference, change])).toEqual([
      ["123", "updated"],
      ["'00456", "updated"],
      ["000789", "created"],
    ]);
  });
});

test("goods that were flown stay so when their item is read with zeros, or no apostrophe", async () => {
  const sheet = (...items) =>
    csv(
      ["Ref", "Qty", "Due", "ETA", "Item"],
      ...items.map((it) => ["F-1", 10, jan(15), jan(25), it]),
    );
  await desk.importing("flown.csv", sheet("5", "6"));
  await desk.fly("F-1", 20, jan(10));
  await desk.importing("flown.csv", sheet("000005", "'000006"));
  expect((await desk.read("F-1")).lines.map(({ id }) => id)).toEqual(["L1", "L2"]);
  expect(await desk.atRisk("F-1")).toBeNull();
});

test("a renamed file that is taken for a new source says whose it may be", async () => {
  const sheet = (...references) =>
    csv(["Order", "Pieces", "Promised"], ...rowsOf(...references).slice(1));
  const mapping = { reference: "Order", units: "Pieces", promisedBy: "Promised" };
  await desk.importing("backlog.csv", sheet("L-1", "L-2", "L-3"), { mapping });
  const warningsOn = async (content, fields?) =>
    (await preview("from the desk.csv", content, fields)).warnings;

  expect(await warningsOn(sheet("L-1"))).toEqual([expect.stringContaining('choose "backlog"')]);
  expect(await warningsOn(sheet("L-1"), { feed: "Another" })).toEqual([]);
  expect(await warningsOn(sheet("L-9"))).toEqual([]);
});
