import type { ReferenceType, StandardCodes } from "../codebook.ts";
import {
  amended,
  codeList,
  estimate,
  gatedOut,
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
  /** Element 1650, as of version 6030. */
  statuses: codeList([
    [reached("pre_transit"), "XB BF OO X3 X8 L1"],
    [reached("picked_up"), "AF BA"],
    [reached("loaded"), "AL AM CP CL LC"],
    [reached("gate_in"), "I1"],
    [gatedOut, "OA"],
    [reached("departed"), "P1 RD RL C1 Y2"],
    [reached("in_transit"), "X6 J1 R1 AN"],
    [reached("arrived"), "X1 X4 X5 X9 AR RA K1 S1 B6 Y1"],
    [reached("discharged"), "UR"],
    [reached("available_for_pickup"), "AV"],
    [outForDelivery, "AJ"],
    [reached("delivered"), "D1"],
    [reached("completed"), "CD"],
    // PA is the delivery of a part, and CB that of the rest.
    [raises("shortage"), "PA"],
    [{ ...reached("delivered"), ...releasing("shortage") }, "CB"],
    [estimate, "AG X2"],
    // An empty box is picked up and dropped at both ends of a journey, so C2 and C3 prove nothing.
    [routine, "AA AI AW BC BR C2 C3 D2 DE DO NB OP PD UC"],
    [raises("delay"), "SD BO PU SN"],
    [raises("customs_hold"), "PR"],
    // CT is from element 157, which some carriers go on using here.
    [releasing("customs_hold"), "CT"],
    [releasing("customs_hold", "hold"), "RH"],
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
  /** Element 157, as of version 6030. */
  statuses: codeList([
    [reached("pre_transit"), "BF EE EP O RC SI SS X3 X7 X8 XB"],
    [reached("picked_up"), "AF CD CO"],
    [reached("gate_in"), "I"],
    [reached("loaded"), "AE AL AM AO AP"],
    [reached("departed"), "VD RL P Y2"],
    [reached("in_transit"), "CI F J R X6 AN"],
    [reached("arrived"), "VA A AR K S X1 X4 X5 Y1"],
    [reached("discharged"), "UV UR U"],
    [reached("available_for_pickup"), "AV"],
    [gatedOut, "OA"],
    [outForDelivery, "AJ"],
    [reached("delivered"), "D"],
    [{ ...reached("delivered"), ...raises("shortage") }, "1"],
    [{ ...reached("delivered"), ...raises("damage") }, "4"],
    [reached("completed"), "EC"],
    [reached("empty_returned"), "RD"],
    [estimate, "AG X2"],
    // Plans and appointments, then paperwork, then handling, then the care of equipment.
    [routine, "AA AD AI AU AW BE C DN E ED LP RA RB X9 XA"],
    [routine, "AC BR C2 CZ DI EI EX FP H1 IB IM IR K3 N NC ND NF NH NO NR NT NU OB OD OP RI RN"],
    [routine, "BA BC CB CC CS CV DO IS IT IU IV L NS OH SA SB T TM UD UE UW V W X Y Z"],
    [routine, "DA DC DP DR DT EA ER GI H IW MT NG OF ON RF TO UA UB"],
    [raises("delay"), "SD BD BO LD UP WH WR"],
    // United States customs, then agriculture, then other agencies, then Canada.
    [raises("customs_hold"), "GO PA PB PC PD PE PF PG PH PI PJ PK PQ PR"],
    [raises("customs_hold"), "PL PM PN PO PP PS PT PW PX PU PV C1 A1 A3"],
    [releasing("customs_hold"), "CT FD A2 A4"],
    [raises("hold"), "TC FT HA HE HF HG HH HI SN UC"],
    [releasing("hold"), "CR NP"],
    [releasing("customs_hold", "hold"), "CU HR"],
    [raises("damage"), "B DS SC"],
    [releasing("damage"), "G"],
    [raises("delivery_failed"), "AH 2"],
    [returned, "3"],
    [raises("cancelled"), "CA"],
  ]),
};

/** An empty box passes the gate before its cargo is in it, and after its cargo is out. */
export const oceanStatusesWhenEmpty = amended(oceanCodes.statuses, [
  [reached("pre_transit"), "OA"],
  [reached("empty_returned"), "I"],
]);
