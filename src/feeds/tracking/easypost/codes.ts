import type { StandardCodes } from "../codebook.ts";
import { codeList, outForDelivery, raises, reached, returned, routine } from "../meaning.ts";

export const easypostCodes: StandardCodes = {
  statuses: codeList([
    [reached("unknown"), "unknown error"],
    [reached("pre_transit"), "pre_transit"],
    [reached("in_transit"), "in_transit"],
    [outForDelivery, "out_for_delivery"],
    [reached("available_for_pickup"), "available_for_pickup"],
    [reached("delivered"), "delivered"],
    [raises("delivery_failed"), "failure"],
    [returned, "return_to_sender"],
    [raises("cancelled"), "cancelled"],
  ]),
  reasons: codeList([
    [reached("arrived"), "arrived_at_facility received_at_destination_facility"],
    [reached("departed"), "departed_facility departed_origin_facility"],
    [raises("delay"), "delayed weather_delay missorted transit_exception rescheduled"],
    [raises("hold"), "held awaiting_information"],
    [raises("damage"), "damaged"],
    [raises("loss"), "lost"],
    [raises("delivery_failed"), "delivery_exception failure refused"],
    [returned, "return"],
    [raises("cancelled"), "cancelled"],
    [outForDelivery, "out_for_delivery"],
    [routine, "address_correction arrived_at_destination arrived_at_pickup_location expired"],
    [routine, "in_transit label_created received_at_origin_facility status_update unknown"],
    [routine, "transferred_to_destination_carrier delivered"],
  ]),
};
