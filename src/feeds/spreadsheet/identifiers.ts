import type { Identifier } from "../../domain/case/shipment.ts";
import { mangledAdvice, readText, wasMangled } from "./cells.ts";
import type { FieldSpec } from "./kind.ts";
import type { RowCells } from "./row-cells.ts";
import { quoted } from "./workbook.ts";

/** The columns that name a shipment by a number other than its reference, in any kind of sheet. */
export const identifierFields = {
  booking: {
    label: "Booking",
    kind: "identifier",
    headers: "carrier booking, bkg, booking reference",
  },
  billOfLading: {
    label: "Bill of lading",
    kind: "identifier",
    headers: `bl, bol, mbl, master bl, hbl, house bl, bl awb, awb, mawb, hawb, air waybill, waybill,
      awb bl, master bill of lading, house bill of lading, master bill, house bill, obl, ocean bl,
      sea waybill, swb, mbl mawb, hbl hawb, konnossement`,
  },
  container: {
    label: "Container",
    kind: "identifier",
    headers: `containers, cntr, ctnr, cont, ctr, container awb, container trailer, equipment,
      containernummer, conteneur, n conteneur, contenedor`,
  },
  trackingNumber: {
    label: "Tracking number",
    kind: "identifier",
    headers: "tracking, tracking code, pro",
  },
  purchaseOrder: {
    label: "Purchase order",
    kind: "identifier",
    headers: `po, customer po, po so, order, sales order, bestellnummer, po reference,
      order reference, cust po, client po, your po, customer order`,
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

/** A forwarder writes a container's size after its number, as in "EXMU4410273 (40HC)". */
const containerSize = /(?<=\d{6}[-\s]?\d)[\s/(-]+(20|40|45)['’]? ?[a-z]{2,3}\b\)?/gi;

type Cells = Pick<RowCells<keyof typeof identifierFields>, "read" | "note" | "columnsOf">;

/** A cell may list several identifiers. One that Excel ruined is beyond repair, and is reported. */
export function identifiersIn(cells: Cells): Identifier[] {
  const columns = typesByField.flatMap(([name, type]) =>
    cells.columnsOf(name).map((field) => ({ field, type })),
  );
  return columns.flatMap(({ field, type }) => {
    const listed = cells.read(field, (cell, column) => {
      if (!wasMangled(cell)) return readText(cell);
      cells.note(
        field,
        `${quoted(cell)} in ${quoted(column.name)} is left out: it ${mangledAdvice}`,
      );
      return "";
    });
    if (!listed) return [];
    const values =
      type === "container"
        ? listed.replace(containerSize, "").split(betweenContainers)
        : listed.split(betweenIdentifiers);
    return values.map((value) => ({ type, value: value.trim() })).filter(({ value }) => value);
  });
}

/** All that a row names its shipment by. */
export function referencesOf(reference: string | undefined, others: Identifier[]): Identifier[] {
  return reference ? [{ type: "shipment", value: reference }, ...others] : others;
}
