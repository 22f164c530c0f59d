import { isUndone } from "../../domain/case/shipment.ts";
import { dateRefusal, type Ending, factsOfEnding } from "../../domain/facts/by-hand.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { retryingDeadlocks } from "../../store/deadlocks.ts";
import { lockFiles } from "../../store/desk/files.ts";
import type { Desk } from "../desk.ts";
import { momentOn } from "../open-file.ts";
import { editBy, enteredBy, saidBy } from "../testimony.ts";
import { commitEdits, type ShipmentEdit } from "./edit-shipments.ts";

/** Marks shipments delivered, cancelled, kept or reinstated: all or none. Returns how many changed. */
export async function endShipments(
  desk: Desk,
  actor: Actor,
  references: string[],
  { reason, ...ending }: Ending & { reason?: string },
) {
  refuseIf(permissionRefusal(actor, "contribute") ?? dateRefusal([ending.deliveredAt]));
  return retryingDeadlocks(desk.db, async (tx) => {
    const files = await lockFiles(tx, references);
    const moment = await momentOn(desk, tx);
    const evidence = () => [
      enteredBy(actor, `The shipment was marked as ${ending.outcome}.`),
      ...saidBy(actor, reason),
    ];

    const edits = [...new Set(references)].flatMap((reference): ShipmentEdit[] => {
      const known = files.get(reference);
      const file = found(known && !isUndone(known.shipment) ? known : null, "shipment", reference);
      const facts = factsOfEnding(file.shipment, ending, moment.now);
      if (!facts) return [];
      return [{ file, type: "shipment.ended", edit: editBy(actor, facts, reason), evidence }];
    });
    await commitEdits(moment, actor.id, edits);
    return edits.length;
  });
}
