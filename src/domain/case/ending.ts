import { endOf, type Instant, type StatedTime, statedDay } from "../time.ts";
import { currentEta, type Shipment } from "./shipment.ts";

/** What a person says became of a shipment. `reinstated` takes back the first two. */
export const endings = ["delivered", "cancelled", "kept", "reinstated"] as const;

export interface Ending {
  outcome: (typeof endings)[number];
  deliveredAt?: StatedTime;
}

export function applyEnding(shipment: Shipment, ending: Ending, now: Instant): Shipment {
  switch (ending.outcome) {
    case "delivered": {
      const deliveredAt = ending.deliveredAt ?? likelyDelivery(shipment, now);
      return { ...shipment, deliveredAt };
    }
    case "cancelled":
      return { ...shipment, cancelledAt: shipment.cancelledAt ?? now };
    case "kept":
      // No sheet lists it any more, so none will report it missing again.
      return { ...shipment, listedIn: undefined };
    case "reinstated":
      return { ...shipment, deliveredAt: undefined, cancelledAt: undefined };
  }
}

/** With no date given: the ETA if that has passed, and otherwise today. */
function likelyDelivery(shipment: Shipment, now: Instant): StatedTime {
  if (shipment.deliveredAt) return shipment.deliveredAt;
  const eta = currentEta(shipment)?.eta;
  return eta && endOf(eta, shipment.timeZone) < now ? eta : statedDay(now, shipment.timeZone);
}
