import { labelledIn } from "../../domain/booking/records.ts";
import { conflict, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { connectorFor, type Desk } from "../desk.ts";
import { bookingIn, viewFile } from "../open-file.ts";

/** Fetched afresh each time. Null where the carrier does not give it just now. */
export async function fetchLabel(desk: Desk, actor: Actor, bookingId: string) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const booking = bookingIn(await viewFile(desk, { kind: "booking", id: bookingId }), bookingId);
  const labelled = labelledIn(booking);
  if (!labelled) {
    throw new Refused(conflict("no_label", `${bookingId} has no label that may be used.`));
  }

  const connector = connectorFor(desk, booking);
  if (!connector?.fetchLabel) {
    throw new Refused(conflict("connector_missing", "Its connector is no longer configured."));
  }
  return connector.fetchLabel(labelled.bookingReference);
}
