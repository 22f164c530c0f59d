import type { ReferenceType, StandardCodes } from "../codebook.ts";
import {
  codeList,
  raises,
  reached,
  refusedAtDoor,
  releasing,
  returned,
  routine,
} from "../meaning.ts";

export const iftstaCodes: StandardCodes = {
  /** Element 9011, which UN Recommendation 24 continues. */
  statuses: codeList([
    [reached("pre_transit"), "2 6 64 71 84 93 94 EE"],
    [reached("picked_up"), "13"],
    // The lettered codes are X12's, which ocean carriers also send in EDIFACT.
    [reached("loaded"), "48 67 70 79 92 AE AL"],
    [reached("departed"), "24 27 99 VD RL"],
    [reached("in_transit"), "16 31 41 42 43 44 100"],
    [reached("arrived"), "1 40 74 98 VA"],
    [reached("discharged"), "26 29 UV UR"],
    [reached("gate_out"), "OA"],
    [reached("delivered"), "21 22 72"],
    [reached("empty_returned"), "RD"],
    [routine, "5 14 15 28 38 39 45 46 47 50 58 60 61 65 68 75 83 88 89 91 95 96 103"],
    [raises("delay"), "20 25 101 51 52 53 59 62 63 85 87"],
    [raises("rollover"), "57 86"],
    [raises("customs_hold"), "17"],
    [releasing("customs_hold"), "8 9 10 12"],
    [raises("hold"), "90"],
    [releasing("hold"), "11 76 78"],
    [raises("damage"), "3 18 69 97"],
    [raises("shortage"), "73"],
    [raises("loss"), "36 49 66"],
    [releasing("loss"), "37"],
    [raises("delivery_failed"), "23 55 56 77"],
    [returned, "80 81 82"],
    [raises("cancelled"), "7"],
  ]),
  /** Element 9013. */
  reasons: codeList([
    [routine, "5 12 15 38 42 52 54 55 57 61 62 65 89 91 95"],
    [raises("delay"), "2 8 10 16 17 18 20 21 23 29 31 34 35 36 43 51 53 58 63 67 88"],
    [raises("rollover"), "41 50"],
    [raises("customs_hold"), "13 24 25 26 28 37 93"],
    [raises("hold"), "32 46 47 64 105"],
    [raises("damage"), "4 14 60 74 75 76 94"],
    [raises("shortage"), "22 27 92 96"],
    [raises("loss"), "33 45 48 56 59 66"],
    [raises("delivery_failed"), "1 6 7 9 30 39"],
    [refusedAtDoor, "3 49 90"],
  ]),
  /** Element 1153. Any other qualifier gives an identifier of the type "other". */
  references: codeList<ReferenceType>([
    ["shipment", "CU SI SRN"],
    ["carrier_reference", "CN AAS"],
    ["booking", "BN"],
    ["bill_of_lading", "BM BH MB"],
    ["container", "EQ AAQ"],
    ["tracking_number", "CW AWB HWB MWB"],
    ["purchase_order", "ON OP"],
    // Carriers, vessels, voyages, seals, accounts and signatures, which many shipments share.
    ["ignored", "AAZ VM VON SN 4F IT ADE VA CT AGY AEL AAN"],
  ]),
};
