import type { StandardCodes } from "../codebook.ts";
import { codeList, onTheVan, reached, returned, routine, trouble } from "../meaning.ts";

export const shippoCodes: StandardCodes = {
  statuses: codeList([
    [reached("unknown"), "UNKNOWN"],
    [reached("pre_transit"), "PRE_TRANSIT"],
    [reached("in_transit"), "TRANSIT"],
    [reached("delivered"), "DELIVERED"],
    [trouble("delivery_failed"), "FAILURE"],
    [returned, "RETURNED"],
  ]),
  reasons: codeList([
    [reached("picked_up"), "package_accepted"],
    [reached("arrived"), "package_arrived"],
    [reached("departed"), "package_departed"],
    [reached("available_for_pickup"), "pickup_available"],
    [onTheVan, "out_for_delivery"],
    [trouble("delay"), "delayed delivery_rescheduled"],
    [trouble("hold"), "package_held contact_carrier"],
    [trouble("damage"), "package_damaged"],
    [trouble("loss"), "package_lost package_disposed"],
    [trouble("delivery_failed"), "address_issue delivery_attempted location_inaccessible"],
    [trouble("delivery_failed"), "notice_left reschedule_delivery"],
    [trouble("delivery_failed"), "package_unclaimed package_undeliverable"],
    [returned, "return_to_sender"],
    [routine, "information_received delivery_scheduled package_forwarded delivered other"],
    [routine, "package_processed package_processing"],
  ]),
};
