import type { Identifier } from "../../domain/case/shipment.ts";
import { mangledAdvice, readText, wasMangled } from "./cells.ts";
import type { FieldSpec } from "./kind.ts";
import type { RowCells } from "./row-cells.ts";
import { quoted } from "./workbook.ts";

/** The columns that name a shipment by a number other than its reference, in any kind of sheet. */
export const identifierFields = {
  booking: { label: "Booking", kind: "identifier", headers: "carrier booking, bkg" },
  billOfLading: {
    label: "Bill of lading",
    kind: "identifier",
    headers: `bl, bol, mbl, master bl, hbl, house bl, bl awb, awb, mawb, hawb, air waybill, waybill,
      awb bl, master bill of lading, house bill of lading`,
  },
  container: {
    label: "Container",
    kind: "identifier",
    headers: "containers, cntr, ctnr, equipment, containernummer",
  },
  trackingNumber: { label: "Tracking number", kind: "identifier", headers: "tracking, pro" },
  purchaseOrder: {
    label: "Purchase order",
    kind: "identifier",
    headers: "po, customer po, po so, order, sales order, bestellnummer",
  },
} as const satisfies Record<string, FieldSpec>;

const typesByField = [
  ["booking", "booking"],
  ["billOfLading", "bill_of_lading"],
  ["container", "container"],
  ["trackingNumber", "tracking_number"],
  ["purchaseOrder", "purchase_order"],
] as const;

export const identifierFieldNames = typesByField.map(([field]) => field);

/** A slash or a space may be part of an identifier, so it parts two only where it stands alone. */
const betweenIdentifiers = /[,;\n|] ?'?| [/&+] /;
/** A container's number has a known shape, so anything may part one from the next. */
const betweenContainers = /[,;\n|]| [/&+] |(?<=\d)[ /&+]+(?=[a-z]{3}[ujz] ?\d{6})/i;

type Cells = Pick<RowCells<keyof typeof identifierFields>, "read" | "note">;

/** A cell may list several identifiers. One that Excel ruined is beyond repair, and is reported. */
export function identifiersIn(cells: Cells): Identifier[] {
  return typesByField.flatMap(([field, type]) => {
    const listed = cells.read(field, (cell, column) => {
      if (!wasMangled(cell)) return readText(cell);
      cells.note(
        field,
        `${quoted(cell)} in ${quoted(column.name)} is left out: it ${mangledAdvice}`,
      );
      return "";
    });
    if (!listed) return [];
    const values = listed.split(type === "container" ? betweenContainers : betweenIdentifiers);
    return values.map((value) => ({ type, value: value.trim() })).filter(({ value }) => value);
  });
}

/** All that a row names its shipment by. */
export function referencesOf(reference: string | undefined, others: Identifier[]): Identifier[] {
  return reference ? [{ type: "shipment", value: reference }, ...others] : others;
}
