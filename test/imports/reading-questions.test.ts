import { expect, test } from "vitest";
import { workbook } from "../feeds/support.ts";
import { trackingMessage } from "../support/tracking-messages.ts";
import { form, importFile, startImportServer } from "./support.ts";

test("a tracking file that is not UTF-8 is asked about, and imported once answered", async () => {
  const { operator } = await startImportServer();
  const text = trackingMessage("x12-214", "delay", { reference: "Käse-1" }).toString();
  const latin1 = Buffer.from(text, "latin1");

  const { body } = await operator.post("imports/preview", form(latin1));
  expect(body).toMatchObject({ ready: false, questions: [{ option: "encoding" }] });
  expect(await importFile(operator, latin1)).toMatchObject({ code: "encoding_needed" });
  const answered = await importFile(operator, latin1, { encoding: "windows-1252" });
  expect(answered).toMatchObject({ status: "done", tracking: { format: "x12-214" } });
});

test("a chosen sheet is remembered until the workbook gains another", async () => {
  const { operator } = await startImportServer();
  const listing = (reference) => [
    ["Ref", "Qty", "Due"],
    [reference, 5, "2027-07-31"],
  ];
  const months = { June: listing("S-1"), July: listing("S-2") };
  const preview = async (sheets) =>
    (await operator.post("imports/preview", form(workbook(sheets)))).body;

  await importFile(operator, workbook(months), { sheet: "July" });
  expect(await preview(months)).toMatchObject({ ready: true, sheet: "July" });
  expect(await preview({ ...months, August: listing("S-3") })).toMatchObject({
    ready: false,
    questions: [{ option: "sheet" }],
  });
});
