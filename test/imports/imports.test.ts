import { readFileSync } from "node:fs";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { runImport } from "../../src/desk/imports/run-import.ts";
import { startImport } from "../../src/desk/imports/start-import.ts";
import { fileLimits } from "../../src/feeds/limits.ts";
import { readShipmentRecords } from "../../src/store/desk/shipment-records.ts";
import { readStream } from "../../src/store/journal.ts";
import { form, importFile, startImportServer } from "./support.ts";

const sheet = (...rows) => ["Shipment,Qty,Due,ETA", ...rows].join("\n");
const onTime = (reference) => `${reference},5,2027-07-31,2027-07-30`;
const many = (count) => sheet(...Array.from({ length: count }, (_, at) => onTime(`S-${at}`)));

async function contentsOf(db, ...tables) {
  const read = (table) => sql`select * from ${sql.table(table)} t order by t::text`.execute(db);
  return Promise.all(tables.map(async (table) => (await read(table)).rows));
}

async function fileOf(db, reference) {
  return (await readShipmentRecords(db, [reference])).get(reference);
}

test("the example opens a case for each late shipment, and again changes nothing", async () => {
  const { db, services, operator } = await startImportServer();
  const first = await importFile(operator, readFileSync("examples/shipments.csv"));
  expect(first).toMatchObject({
    status: "done",
    rows: 12,
    shipments: 10,
    rejected: [],
    created: 10,
    casesOpened: 4,
    progress: { done: 10, total: 10 },
    mappingSource: "suggested",
  });
  expect((await fileOf(db, "SH-27-1041")).cases[0].risk.units).toBe(360);

  const before = await contentsOf(db, "shipments", "cases");
  services.clock.now = async () => "2027-07-01T09:05:00.000Z";
  const second = await importFile(operator, readFileSync("examples/shipments.xlsx"));
  expect(second).toMatchObject({ unchanged: 10, casesOpened: 0, mappingSource: "remembered" });
  expect(await contentsOf(db, "shipments", "cases")).toEqual(before);

  const { items } = (await operator.get("imports")).body;
  expect(items.map(({ id }) => id)).toEqual([second.id, first.id]);
  const journal = await readStream(db, "workspace");
  expect(journal.map(({ type, actorId, data }) => [type, actorId, data.import.id])).toEqual([
    ["import.started", operator.user.id, first.id],
    ["import.finished", operator.user.id, first.id],
    ["import.started", operator.user.id, second.id],
    ["import.finished", operator.user.id, second.id],
  ]);
});

test("a shipment with a bad row stays as it was, while the others load", async () => {
  const { db, operator } = await startImportServer();
  await importFile(operator, sheet(onTime("S-1"), onTime("S-1")));
  const before = await fileOf(db, "S-1");

  const newer = sheet("S-1,9,2027-07-31,", "S-1,9,soon,", onTime("S-2"));
  expect((await operator.post("imports/preview", form(newer))).body.vanished).toEqual([]);
  expect(await importFile(operator, newer)).toMatchObject({
    status: "done",
    rows: 3,
    created: 1,
    rejected: [{ row: 3, reason: expect.stringContaining('"soon" in "Due" is not a date') }],
  });
  expect(await fileOf(db, "S-1")).toEqual(before);
});

test("a mapping and an answer are needed once for a layout", async () => {
  const { db, operator } = await startImportServer();
  const file = (due) => `Nr;Colli;Termin;ETA\nS-1;5;${due};`;
  const mapping = { reference: "Nr", units: "Colli", promisedBy: "Termin", eta: null };
  const promise = async () => (await fileOf(db, "S-1")).shipment.lines[0].promisedBy.iso;

  expect((await operator.post("imports/preview", form(file("03.08.2027")))).body).toMatchObject({
    ready: false,
    columns: ["Nr", "Colli", "Termin", "ETA"],
    sampleRows: [{ row: 2, cells: ["S-1", "5", "03.08.2027", ""] }],
    missingFields: ["reference", "units", "promisedBy"],
  });
  expect(await importFile(operator, file("03.08.2027"), { mapping })).toMatchObject({
    status: "rejected",
    code: "answer_needed",
    questions: [{ option: "dateOrder", row: 2 }],
  });

  await importFile(operator, file("03.08.2027"), { mapping, dateOrder: "dmy" });
  await importFile(operator, file("08.25.2027"));
  expect(await promise()).toBe("2027-08-25");
  const latest = await importFile(operator, file("04.09.2027"));
  expect(await promise()).toBe("2027-09-04");
  expect(latest.mapping).toEqual({ reference: "Nr", units: "Colli", promisedBy: "Termin" });
});

test("a newer file is previewed with no write, and what vanished is settled in bulk", async () => {
  const { db, operator } = await startImportServer();
  await importFile(operator, sheet(...["S-1", "S-2", "S-3", "S-4", "S-5"].map(onTime)));
  await importFile(operator, "reference,units,promisedBy\nOTHER-1,5,2027-07-31");
  const newer = sheet("S-1,8,2027-07-31,2027-08-04", onTime("S-2"), onTime("S-6"));
  const preview = async () => (await operator.post("imports/preview", form(newer))).body;

  const tables = ["shipments", "cases", "journal", "imports", "import_layouts"];
  const before = await contentsOf(db, ...tables);
  const { changes, cases, vanished, ...counts } = await preview();
  expect(await contentsOf(db, ...tables)).toEqual(before);

  const expected = { created: 1, updated: 1, unchanged: 1, casesOpened: 1 };
  expect(counts).toMatchObject({ ready: true, ...expected });
  expect(changes.map(({ reference }) => reference)).toEqual(["S-1", "S-6"]);
  expect(changes[0].fields).toEqual([
    { field: "eta", line: null, before: "2027-07-30", after: "2027-08-04" },
    { field: "units", line: 1, before: "5", after: "8" },
  ]);
  expect(cases).toMatchObject([{ reference: "S-1", unitsAtRisk: 8, eta: "2027-08-04" }]);
  expect(vanished.map(({ reference }) => reference)).toEqual(["S-3", "S-4", "S-5"]);
  expect(await importFile(operator, newer)).toMatchObject(expected);

  const outcomes = { "S-3": "delivered", "S-4": "cancelled", "S-5": "kept" };
  for (const [reference, outcome] of Object.entries(outcomes)) {
    const { body } = await operator.post("imports/vanished", { references: [reference], outcome });
    expect(body).toEqual({ changed: 1 });
  }
  expect((await preview()).vanished).toEqual([]);
  expect((await fileOf(db, "S-3")).shipment.deliveredAt.iso).toBe("2027-07-01");
  expect((await fileOf(db, "S-4")).shipment.cancelledAt).toBeDefined();
});

test("what cannot be imported says why", async () => {
  const { operator } = await startImportServer();
  const refusalOf = async (body, path = "imports") => {
    const answer = await operator.post(path, body);
    return [answer.status, answer.body.code];
  };

  expect(await importFile(operator, "%PDF-1.7")).toMatchObject({
    status: "rejected",
    reason: expect.stringContaining("a PDF"),
  });
  expect(await importFile(operator, sheet("S-1\0,5,2027-07-31,"))).toMatchObject({
    status: "rejected",
    rejected: [{ row: 2, reason: expect.stringContaining("NUL") }],
  });
  expect(await refusalOf(form("%PDF-1.7"), "imports/preview")).toEqual([422, "unsupported_file"]);
  expect(await refusalOf(form(many(1), { mapping: "{" }))).toEqual([422, "bad_reading_option"]);
  expect(await refusalOf(form(many(1), { encoding: "\0" }))).toEqual([422, "bad_reading_option"]);
  expect(await refusalOf(new FormData())).toEqual([422, "file_missing"]);
  expect(await refusalOf({ file: "x" })).toEqual([415, "unsupported_media_type"]);
  const oversized = form(Buffer.alloc(fileLimits.bytesMax + 1));
  expect(await refusalOf(oversized)).toEqual([413, "file_too_large"]);
  expect((await operator.get("imports/imp_none")).status).toBe(404);
});

describe("an import that is cut short", () => {
  const upload = { fileName: "many.csv", bytes: Buffer.from(many(750)), form: {} };

  test("says how far it got, and importing again finishes it", async () => {
    const { services, operator } = await startImportServer();
    const started = await startImport(services, operator.user, upload);
    await runImport(services, operator.user, started, AbortSignal.abort());

    expect((await operator.get(`imports/${started.summary.id}`)).body).toMatchObject({
      status: "rejected",
      code: "interrupted",
      reason: expect.stringMatching(/shut down after 500 of 750 shipments.*again/),
    });
    expect(await importFile(operator, upload.bytes)).toMatchObject({
      unchanged: 500,
      created: 250,
    });
  });

  test("is not left running by a server that closes", async () => {
    const { db, server, operator } = await startImportServer();
    await operator.post("imports", form(many(5000)));
    await server.close();
    const [[{ status }]] = await contentsOf(db, "imports");
    expect(status).not.toBe("running");
  });

  test("is given up once its server has been silent for a minute", async () => {
    const { db, services, operator } = await startImportServer();
    const { summary } = await startImport(services, operator.user, upload);
    const report = async () => (await operator.get(`imports/${summary.id}`)).body;
    expect((await report()).status).toBe("running");

    await sql`update imports set heard_from_at = now() - interval '61 seconds'`.execute(db);
    expect(await report()).toMatchObject({ status: "rejected", code: "interrupted" });
    const journal = await readStream(db, "workspace");
    expect(journal.map(({ type }) => type)).toEqual(["import.started", "import.interrupted"]);
  });
});
