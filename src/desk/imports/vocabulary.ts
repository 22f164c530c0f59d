// The API's schemas need these lists, and may not import the feeds or the store directly.
import { shipmentSheet } from "../../feeds/shipments/sheet.ts";
import { fieldsOf } from "../../feeds/spreadsheet/kind.ts";

export { mappingSources } from "../../feeds/spreadsheet/mapping.ts";
export { dateOrders, decimalMarks } from "../../feeds/spreadsheet/options.ts";
export { askableOptions } from "../../feeds/spreadsheet/questions.ts";
export { importStatuses } from "../../store/import-tables.ts";

export const fieldNames = fieldsOf(shipmentSheet);
