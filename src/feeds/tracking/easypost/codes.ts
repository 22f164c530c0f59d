import type { StandardCodes } from "../codebook.ts";
import { codeList, onTheVan, reached, returned, routine, trouble } from "../meaning.ts";

export const easypostCodes: StandardCodes = {
  statuses: codeList([
    [reached("unknown"), "unknown error"],
    [reached("pre_transit"), "pre_transit"],
    [reached("in_transit"), "in_transit"],
    [onTheVan, "out_for_delivery"],
    [reached("available_for_pickup"), "available_for_pickup"],
    [reached("delivered"), "delivered"],
    [trouble("delivery_failed"), "failure"],
    [returned, "return_to_sender"],
    [trouble("cancelled"), "cancelled"],
  ]),
  reasons: codeList([
    [reached("arrived"), "arrived_at_facility received_at_destination_facility"],
    [reached("departed"), "departed_facility departed_origin_facility"],
    [trouble("delay"), "delayed weather_delay missorted transit_exception rescheduled"],
    [trouble("hold"), "held awaiting_information"],
    [trouble("damage"), "damaged"],
    [trouble("loss"), "lost"],
    [trouble("delivery_failed"), "delivery_exception failure refused"],
    [returned, "return"],
    [trouble("cancelled"), "cancelled"],
    [onTheVan, "out_for_delivery"],
    [routine, "address_correction arrived_at_destination arrived_at_pickup_location expired"],
    [routine, "in_transit label_created received_at_origin_facility status_update unknown"],
    [routine, "transferred_to_destination_carrier delivered"],
  ]),
};
