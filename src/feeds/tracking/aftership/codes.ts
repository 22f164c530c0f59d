import type { StandardCodes } from "../codebook.ts";
import {
  codeList,
  outForDelivery,
  raises,
  reached,
  releasing,
  returned,
  routine,
} from "../meaning.ts";

/** `subtags("Exception", 1, 2)` is "Exception_001 Exception_002". */
function subtags(tag: string, ...numbers: number[]): string {
  return numbers.map((number) => `${tag}_${String(number).padStart(3, "0")}`).join(" ");
}

export const aftershipCodes: StandardCodes = {
  statuses: codeList([
    [reached("unknown"), "Pending Expired"],
    [reached("pre_transit"), "InfoReceived"],
    [reached("in_transit"), "InTransit"],
    [outForDelivery, "OutForDelivery"],
    [reached("available_for_pickup"), "AvailableForPickup"],
    [reached("delivered"), "Delivered"],
    [raises("delivery_failed"), "AttemptFail Exception"],
  ]),
  reasons: codeList([
    [reached("picked_up"), subtags("InTransit", 2)],
    [reached("arrived"), subtags("InTransit", 3, 4)],
    [reached("departed"), subtags("InTransit", 7)],
    [releasing("customs_hold"), subtags("InTransit", 5)],
    [releasing("hold", "customs_hold"), subtags("InTransit", 8)],
    [raises("delay"), subtags("Exception", 5, 16, 17)],
    [raises("customs_hold"), subtags("Exception", 4)],
    [raises("hold"), subtags("Exception", 6, 18)],
    [raises("damage"), subtags("Exception", 12)],
    [raises("loss"), subtags("Exception", 13)],
    [raises("delivery_failed"), subtags("Exception", 1, 2, 3, 7, 8, 9)],
    [returned, subtags("Exception", 10, 11)],
    [routine, subtags("AttemptFail", 1, 2, 3)],
    [routine, subtags("InTransit", 1, 6, 9)],
    [routine, subtags("OutForDelivery", 1, 2, 3, 4)],
    [routine, subtags("Delivered", 1, 2, 3, 4)],
    [routine, subtags("Pending", 1, 2, 3, 4, 5, 6)],
    [routine, "InfoReceived_001 AvailableForPickup_001 Expired_001"],
  ]),
};
