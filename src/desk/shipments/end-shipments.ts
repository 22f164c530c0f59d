import { isUndone } from "../../domain/case/shipment.ts";
import { dateRefusal, type Ending, factsOfEnding } from "../../domain/facts/by-hand.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { lockShipments } from "../../store/desk/shipment-records.ts";
import { retryingDeadlocks } from "../../store/locks.ts";
import { readContext } from "../context.ts";
import { commentBy, editBy, enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import { commitEdits, type ShipmentEdit } from "./edit-shipments.ts";

/** Marks shipments delivered, cancelled, kept or reinstated: all or none. Returns how many changed. */
export async function endShipments(
  services: CaseServices,
  actor: Actor,
  references: string[],
  { reason, ...ending }: Ending & { reason?: string },
) {
  refuseIf(permissionRefusal(actor, "contribute") ?? dateRefusal([ending.deliveredAt]));
  return retryingDeadlocks(services.db, async (tx) => {
    const records = await lockShipments(tx, references);
    const context = await readContext(services, tx);
    const evidence = () => [
      enteredBy(actor, `The shipment was marked as ${ending.outcome}.`),
      ...commentBy(actor, reason),
    ];

    const edits = [...new Set(references)].flatMap((reference): ShipmentEdit[] => {
      const known = records.get(reference);
      const record = found(
        known && !isUndone(known.shipment) ? known : null,
        "shipment",
        reference,
      );
      const facts = factsOfEnding(record.shipment, ending, context.now);
      if (!facts) return [];
      return [{ record, type: "shipment.ended", edit: editBy(actor, facts, reason), evidence }];
    });
    await commitEdits(context, actor.id, edits);
    return edits.length;
  });
}
