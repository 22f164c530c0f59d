import {
  accountOf,
  type LinesRevision,
  reviseLines,
  revisionRefusal,
} from "../../domain/case/line-terms.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { commit } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { withFile } from "../open-file.ts";
import { enteredBy } from "../testimony.ts";

/** Sets or clears lines' stock cover and cost of lateness. */
export async function reviseLineTerms(
  desk: Desk,
  actor: Actor,
  reference: string,
  revision: LinesRevision,
): Promise<void> {
  refuseIf(permissionRefusal(actor, "contribute"));
  await withFile(desk, { kind: "shipment", id: reference }, async (locked) => {
    const known = locked.file.shipment;
    refuseIf(revisionRefusal(known.lines, revision));

    const shipment = { ...known, lines: reviseLines(known.lines, revision.changes) };
    const account = accountOf(known.lines, shipment.lines);
    if (account.length === 0) return;
    const evidence = [enteredBy(actor, account.join(" "))];
    await commit(locked, actor.id, [{ type: "shipment.revised", shipment, evidence }]);
  });
}
