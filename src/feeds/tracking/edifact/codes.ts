import type { ReferenceType, StandardCodes } from "../codebook.ts";
import {
  amended,
  codeList,
  gatedOut,
  outForDelivery,
  raises,
  reached,
  refusedAtDoor,
  releasing,
  returned,
  routine,
} from "../meaning.ts";

/** All of UN/ECE Recommendation 24, revision 6, and the codes that it dropped from element 9011. */
const statuses = codeList([
  [reached("pre_transit"), "2 6 64 71 84 93 94 321 322"],
  [reached("picked_up"), "13 130"],
  [reached("loaded"), "48 70 79 92 118 121"],
  [reached("departed"), "24 27 99 127 365"],
  [reached("in_transit"), "16 31 35 41 42 43 44 100 129 349 355 356 357 366 368"],
  [reached("arrived"), "1 40 74 98 364"],
  [reached("discharged"), "26 29 51 346"],
  [reached("available_for_pickup"), "112"],
  [outForDelivery, "113"],
  [reached("delivered"), "21 22 114"],
  // A forwarder acknowledges receipt too.
  [reached("completed"), "72"],

  // Handling and the care of equipment.
  [routine, "4 5 14 15 19 28 32 33 34 39 46 47 58 60 65 67 83 88 89 91 95 96 103 124 131 208"],
  [routine, "310 312 328 332 333 362 363 370 371 372"],
  // Paperwork, plans and notices.
  [routine, "38 45 50 61 68 75 76 102 115 123 125 126 128 209 219 242 248 256 258 260 265 288"],
  [routine, "311 316 347 350 359 361 367 369 378"],
  // A ship's work in port, and the waits that every call has.
  [routine, "132 133 134 135 136 137 138 139 140 141 142 143 144 145 146 147 148 149 150 151"],
  [routine, "152 153 154 155 156 157 159 161 162 163 164 165 166 167 168 169 170 171 172 174"],
  [routine, "175 176 177 178 179 180 181 183 186 200 203 204"],

  // On the way.
  [raises("delay"), "20 25 52 54 59 62 87 101 158 214 220 222 225 235 238 239 240 255 270 271"],
  [raises("delay"), "272 273 300 301 302 314 319 320 351"],
  // Other waits.
  [raises("delay"), "182 184 185 187 188 189 190 191 192 193 194 195 196 197 198 201 202"],
  // At the pick-up, and before the delivery.
  [raises("delay"), "53 63 233 247 338 339 340 341 342 344 345 105 212 216 224 227 254 266"],
  [raises("rollover"), "57 86 206"],
  [raises("customs_hold"), "17 116 228 229 232"],
  [releasing("customs_hold"), "8 9 10 12"],
  [raises("hold"), "90 111 215 236 241 250 251 267 315 326 334 343 358 373 374 375 376 377"],
  [releasing("hold"), "11 78 306 360"],
  [releasing("hold", "customs_hold"), "379"],
  [raises("damage"), "3 18 97 107 108 120 199 218 307 308 309 335 336 337"],
  [raises("shortage"), "30 73 85 231 287 327 329 330"],
  [raises("loss"), "36 49 66 69 117 119 331"],
  [releasing("loss"), "37"],
  // Attempts that failed, then refusals.
  [raises("delivery_failed"), "23 55 56 109 110 205 210 211 213 234 243 269 274 317 318 348"],
  [raises("delivery_failed"), "352 353 354 77 104 106 207 253 275 277 278 280 281 282 283"],
  [raises("delivery_failed"), "284 285 286 291 292 295 297 298 299 325"],
  [returned, "80 81 82 276 279 313 323"],
  [raises("cancelled"), "7 324"],

  // Ocean carriers also send X12's codes.
  [reached("pre_transit"), "EE"],
  [reached("loaded"), "AE AL"],
  [reached("departed"), "VD RL"],
  [reached("arrived"), "VA"],
  [reached("discharged"), "UV UR"],
  [gatedOut, "OA"],
  [reached("empty_returned"), "RD"],

  // Air forwarders send IATA's. Its DLV may be a handover to an agent at the airport.
  [reached("pre_transit"), "BKD"],
  [reached("picked_up"), "DPU RCS"],
  [reached("departed"), "DEP"],
  [reached("in_transit"), "RCT TFD"],
  [reached("arrived"), "ARR RCF"],
  [gatedOut, "DLV"],
  [reached("delivered"), "DDL"],
  [releasing("customs_hold"), "CCD"],
  [routine, "AWD AWR CRC DOC FIW FOH FOW MAN NFD OCI OSI PRE TRM"],
]);

/** In the directories of the 1990s, 51 is a damaged vehicle and no unloading. */
export const statusesBefore2000 = amended(statuses, [[raises("delay"), "51"]]);

/** What comes back in an empty container is the container, and not the goods. */
export const statusesWhenEmpty = amended(statuses, [
  [reached("pre_transit"), "OA"],
  [reached("empty_returned"), "80 81 82"],
]);

/** Of a container that is marked neither full nor empty, these may mean either. */
export const plainReturns = ["80", "82"];

export const iftstaCodes: StandardCodes = {
  statuses,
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
