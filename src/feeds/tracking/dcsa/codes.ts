import type { ReferenceType, StandardCodes } from "../codebook.ts";
import { amended, codeList, gatedOut, raises, reached, releasing, routine } from "../meaning.ts";

const statuses = codeList([
  [reached("arrived"), "ARRI"],
  [reached("departed"), "DEPA"],
  [reached("loaded"), "LOAD"],
  [reached("discharged"), "DISC"],
  [reached("gate_in"), "GTIN"],
  [gatedOut, "GTOT"],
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

const ofBooking = amended(statuses, [[raises("cancelled"), "REJE VOID CANC"]]);

/** The meaning of these codes depends on the type of document that they are about. */
export const statusesByDocument = new Map([
  ["BKG", ofBooking],
  ["BOK", ofBooking],
  ["CBR", ofBooking],
  [
    "CUS",
    amended(statuses, [
      [raises("customs_hold"), "HOLD REJE"],
      [releasing("customs_hold"), "RELS"],
    ]),
  ],
]);

/** An empty box moves before its cargo is in it, and after its cargo is out. */
export const statusesWhenEmpty = amended(statuses, [
  [reached("pre_transit"), "GTOT PICK"],
  [reached("empty_returned"), "GTIN"],
]);

/** An empty box comes to a customer to be filled. */
export const statusesWhenEmptyAtCustomer = amended(statusesWhenEmpty, [
  [reached("pre_transit"), "GTIN"],
]);

/** A customer's gate is no terminal's, so leaving it lifts no hold. */
export const statusesWhenLadenAtCustomer = amended(statuses, [
  [reached("delivered"), "DROP GTIN"],
  [reached("picked_up"), "GTOT"],
]);
