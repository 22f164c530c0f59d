import type { ReferenceType, StandardCodes } from "../codebook.ts";
import {
  codeList,
  estimate,
  outForDelivery,
  raises,
  reached,
  refusedAtDoor,
  releasing,
  returned,
  routine,
} from "../meaning.ts";

/** Element 128. Any other qualifier gives an identifier of the type "other". */
const references = codeList<ReferenceType>([
  ["shipment", "SI"],
  ["carrier_reference", "CN"],
  ["booking", "BN"],
  ["bill_of_lading", "BM MB OB"],
  ["container", "EQ OC"],
  ["tracking_number", "2I AW"],
  ["purchase_order", "PO"],
  // Carriers, vessels, voyages, seals, stops, accounts and scan codes, which many shipments share.
  ["ignored", "SCA WU V3 SN QN 4F 11 12 86 TT YS"],
]);

export const roadCodes: StandardCodes = {
  references,
  /** Element 1650. */
  statuses: codeList([
    [reached("pre_transit"), "XB OO X3 X8 L1"],
    [reached("picked_up"), "AF BA"],
    [reached("loaded"), "AM CP CL"],
    [reached("gate_in"), "I1"],
    [reached("gate_out"), "OA"],
    [reached("departed"), "P1 RL CD C1"],
    [reached("in_transit"), "X6 J1 R1 AN"],
    [reached("arrived"), "X1 X4 X5 AR K1 S1 B6"],
    [reached("available_for_pickup"), "AV"],
    [outForDelivery, "AJ"],
    [reached("delivered"), "D1"],
    [estimate, "AG X2"],
    [routine, "AI BC"],
    [raises("delay"), "SD"],
    [raises("customs_hold"), "PR"],
    [raises("damage"), "A9"],
    [raises("delivery_failed"), "AH AP A7"],
    [returned, "A3"],
    [raises("cancelled"), "CA"],
  ]),
  /** Element 1651. */
  reasons: codeList([
    [routine, "NS NA A3 AZ B2 BG BJ BK C1 CB CC RC"],
    // Weather, roads, rail, vehicles and drivers.
    [raises("delay"), "AO AU BE AF AI AH BM BO BP BR D2 T1 T2 T3 T4 T5 T6"],
    // Time that ran out, and errors.
    [raises("delay"), "AW AX AY BH T7 AL AA BF BN D1 P1 P3 P4 AV BQ"],
    // Other parties.
    [raises("delay"), "AD AJ AM AN AP AQ B5 B9 BI C4 C5 C7 F2 HB"],
    [raises("customs_hold"), "AR AS AT BD CA F1"],
    [raises("hold"), "AE B4 BB BC BL C2 C3 C6 P2"],
    [raises("damage"), "AK"],
    [raises("shortage"), "S1"],
    [raises("loss"), "A5"],
    [raises("delivery_failed"), "A1 A2 A6 AG B1 B8 C8 C9"],
    [refusedAtDoor, "BS"],
    [returned, "BT"],
  ]),
};

/** Q7-01: what was wrong with the load. More than was ordered breaks no promise. */
export const ladingExceptions = codeList([
  [raises("damage"), "D"],
  [raises("shortage"), "A P W"],
  [refusedAtDoor, "E"],
  [routine, "O"],
]);

export const oceanCodes: StandardCodes = {
  references,
  /** Element 157. */
  statuses: codeList([
    [reached("pre_transit"), "EE EP X3"],
    [reached("picked_up"), "AF CD CO"],
    [reached("gate_in"), "I"],
    [reached("loaded"), "AE AL AM AO AP"],
    [reached("departed"), "VD RL P"],
    [reached("in_transit"), "J R X6 AN"],
    [reached("arrived"), "VA A AR K X1 X4"],
    [reached("discharged"), "UV UR U"],
    [reached("available_for_pickup"), "AV"],
    [reached("gate_out"), "OA"],
    [outForDelivery, "AJ"],
    [reached("delivered"), "D"],
    [reached("empty_returned"), "RD"],
    [estimate, "AG X2"],
    [routine, "AI AW BC C CB CS CZ DN E FD H1 IB IR L NF NT OD RI SA SB"],
    [raises("delay"), "SD BD LD"],
    // United States customs, then agriculture, then other agencies, then Canada.
    [raises("customs_hold"), "PA PB PC PD PE PF PG PH PI PJ PK PQ PR"],
    [raises("customs_hold"), "PL PM PN PO PP PS PT PW PX PU PV C1 A1"],
    [releasing("customs_hold"), "CT A2"],
    [raises("hold"), "TC FT"],
    [releasing("hold"), "CR NP"],
    [releasing("customs_hold", "hold"), "CU HR"],
    [raises("damage"), "B DS SC"],
    [raises("delivery_failed"), "AH"],
    [returned, "3"],
    [raises("cancelled"), "CA"],
  ]),
};
