import { labelledIn } from "../../domain/booking/records.ts";
import { conflict, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { bookingIn, readShipmentContext } from "../context.ts";
import { type CaseServices, connectorFor } from "../services.ts";

/** Fetched afresh each time. Null where the carrier does not give it just now. */
export async function fetchLabel(services: CaseServices, actor: Actor, bookingId: string) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const booking = bookingIn(
    await readShipmentContext(services, { kind: "booking", id: bookingId }),
    bookingId,
  );
  const labelled = labelledIn(booking);
  if (!labelled) {
    throw new Refused(conflict("no_label", `${bookingId} has no label that may be used.`));
  }

  const connector = connectorFor(services, booking);
  if (!connector?.fetchLabel) {
    throw new Refused(conflict("connector_missing", "Its connector is no longer configured."));
  }
  return connector.fetchLabel(labelled.bookingReference);
}
