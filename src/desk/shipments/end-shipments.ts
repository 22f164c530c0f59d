import { isSame } from "../../domain/canonical.ts";
import { applyEnding, type Ending } from "../../domain/case/ending.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { lockFiles } from "../../store/desk/files.ts";
import { commitAll, type Draft } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { momentOn } from "../open-file.ts";
import { enteredBy } from "../testimony.ts";

/** Marks shipments delivered, cancelled, kept or reinstated: all or none. Returns how many changed. */
export async function endShipments(desk: Desk, actor: Actor, references: string[], ending: Ending) {
  refuseIf(permissionRefusal(actor, "contribute"));
  return desk.db.transaction().execute(async (tx) => {
    const files = await lockFiles(tx, references);
    const moment = await momentOn(desk, tx);

    const drafts = [...new Set(references)].flatMap((reference): Draft[] => {
      const file = found(files.get(reference), "shipment", reference);
      const shipment = applyEnding(file.shipment, ending, moment.now);
      if (isSame(shipment, file.shipment)) return [];
      const evidence = [enteredBy(actor, `The shipment was marked as ${ending.outcome}.`)];
      return [{ file, changes: [{ type: "shipment.ended", shipment, evidence }] }];
    });
    await commitAll(moment, actor.id, drafts);
    return drafts.length;
  });
}
