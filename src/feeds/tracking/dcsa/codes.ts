import type { ReferenceType, StandardCodes } from "../codebook.ts";
import { type CodeList, codeList, raises, reached, releasing, routine } from "../meaning.ts";
import type { Meaning } from "../options.ts";

const statuses = codeList([
  [reached("arrived"), "ARRI"],
  [reached("departed"), "DEPA"],
  [reached("loaded"), "LOAD"],
  [reached("discharged"), "DISC"],
  [reached("gate_in"), "GTIN"],
  [reached("gate_out"), "GTOT"],
  [reached("picked_up"), "PICK"],
  [routine, "DROP STUF STRP INSP RSEA RMVD"],
  [routine, "RECE DRFT PENA PENU REJE APPR ISSU SURR SUBM VOID CONF REQS CMPL"],
  [raises("hold"), "HOLD"],
  [releasing("hold"), "RELS"],
  // These came after 2.2, but carriers send them in its shape.
  [raises("customs_hold"), "CUSS CUSI"],
  [releasing("customs_hold"), "CUSR"],
]);

export const dcsaCodes: StandardCodes = {
  statuses,
  references: codeList<ReferenceType>([
    ["booking", "BKG BOK"],
    ["bill_of_lading", "TRD"],
    ["container", "EQ"],
    ["purchase_order", "PO"],
    ["shipment", "SI"],
  ]),
};

function amended(rows: [Meaning, string][]): CodeList {
  return new Map([...statuses, ...codeList(rows)]);
}

const ofBooking = amended([[raises("cancelled"), "REJE VOID CANC"]]);

/** The meaning of these codes depends on the type of document that they are about. */
export const statusesByDocument = new Map([
  ["BKG", ofBooking],
  ["BOK", ofBooking],
  ["CBR", ofBooking],
  [
    "CUS",
    amended([
      [raises("customs_hold"), "HOLD REJE"],
      [releasing("customs_hold"), "RELS"],
    ]),
  ],
]);

/** An empty box moves before its cargo is in it, and after its cargo is out. */
export const statusesWhenEmpty = amended([
  [reached("pre_transit"), "GTOT PICK"],
  [reached("empty_returned"), "GTIN"],
]);

export const statusesWhenLadenAtCustomer = amended([[reached("delivered"), "DROP GTIN"]]);
