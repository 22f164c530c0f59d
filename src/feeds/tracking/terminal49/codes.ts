import type { StandardCodes } from "../codebook.ts";
import { codeList, gatedOut, raises, reached, releasing, routine } from "../meaning.ts";

/** Statuses are event names without "container.transport." or "estimated.". Reasons are holds. */
export const terminal49Codes: StandardCodes = {
  statuses: codeList([
    [reached("pre_transit"), "empty_out"],
    [reached("gate_in"), "full_in"],
    [reached("loaded"), "vessel_loaded transshipment_loaded feeder_loaded rail_loaded"],
    [reached("departed"), "vessel_departed transshipment_departed feeder_departed rail_departed"],
    [reached("arrived"), "vessel_arrived transshipment_arrived feeder_arrived rail_arrived"],
    [reached("arrived"), "arrival vessel_berthed arrived_at_inland_destination"],
    [reached("discharged"), "vessel_discharged transshipment_discharged feeder_discharged"],
    [reached("discharged"), "rail_unloaded"],
    [{ ...reached("available_for_pickup"), ...releasing("hold", "customs_hold") }, "available"],
    [gatedOut, "full_out"],
    [reached("delivered"), "delivered"],
    [reached("empty_returned"), "empty_in"],
    [routine, "not_available pickup_lfd.changed pickup_lfd_line.changed"],
    [routine, "pickup_lfd_terminal.changed pickup_lfd_rail.changed pickup_appointment.changed"],
  ]),
  reasons: codeList([
    [raises("customs_hold"), "customs USDA VACIS"],
    [raises("hold"), "freight TMF other"],
  ]),
};
