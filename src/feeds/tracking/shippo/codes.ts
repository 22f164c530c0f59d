import type { StandardCodes } from "../codebook.ts";
import { codeList, outForDelivery, raises, reached, returned, routine } from "../meaning.ts";

export const shippoCodes: StandardCodes = {
  statuses: codeList([
    [reached("unknown"), "UNKNOWN"],
    [reached("pre_transit"), "PRE_TRANSIT"],
    [reached("in_transit"), "TRANSIT"],
    [reached("delivered"), "DELIVERED"],
    [raises("delivery_failed"), "FAILURE"],
    [returned, "RETURNED"],
  ]),
  reasons: codeList([
    [reached("picked_up"), "package_accepted"],
    [reached("arrived"), "package_arrived"],
    [reached("departed"), "package_departed"],
    [reached("available_for_pickup"), "pickup_available"],
    [outForDelivery, "out_for_delivery"],
    [raises("delay"), "delayed delivery_rescheduled"],
    [raises("hold"), "package_held contact_carrier"],
    [raises("damage"), "package_damaged"],
    [raises("loss"), "package_lost package_disposed"],
    [raises("delivery_failed"), "address_issue delivery_attempted location_inaccessible"],
    [raises("delivery_failed"), "notice_left reschedule_delivery"],
    [raises("delivery_failed"), "package_unclaimed package_undeliverable"],
    [returned, "return_to_sender"],
    [routine, "information_received delivery_scheduled package_forwarded delivered other"],
    [routine, "package_processed package_processing"],
  ]),
};
