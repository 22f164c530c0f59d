// Writes the reference files in docs/ that are generated from the code's own schemas.
import { writeFile } from "node:fs/promises";
import { z } from "zod";
import { configFile } from "../src/cli/config.ts";
import { invoiceSheet } from "../src/feeds/invoices/sheet.ts";
import { quoteSheet } from "../src/feeds/quotes/sheet.ts";
import { shipmentSheet } from "../src/feeds/shipments/sheet.ts";
import type { SheetKind } from "../src/feeds/spreadsheet/kind.ts";

/** Each file's content, by its name in docs/. */
export const referenceFiles = {
  "config.schema.json": z.toJSONSchema(configFile, { io: "input" }),
  "columns.json": {
    shipments: columnsOf(shipmentSheet),
    quotes: columnsOf(quoteSheet),
    invoices: columnsOf(invoiceSheet),
  },
};

function columnsOf<Field extends string>({ fields, required }: SheetKind<Field>) {
  return (Object.keys(fields) as Field[]).map((field) => ({
    field,
    label: fields[field].label,
    holds: fields[field].kind,
    required: required.includes(field),
    otherHeaders: fields[field].headers.replace(/\s+/g, " "),
  }));
}

if (process.argv[1] === import.meta.filename) {
  for (const [name, content] of Object.entries(referenceFiles)) {
    const file = new URL(`../docs/${name}`, import.meta.url);
    await writeFile(file, `${JSON.stringify(content, null, 2)}\n`);
  }
}
