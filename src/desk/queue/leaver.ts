import { invalid, refuseIf } from "../../domain/refusal.ts";
import type { Actor } from "../../domain/roles.ts";
import { unfinishedCasesOf } from "../../store/desk/queue.ts";
import type { CaseServices } from "../services.ts";
import { assign, ownerWithId } from "./triage.ts";

export async function countCasesOf({ db }: Pick<CaseServices, "db">, id: string): Promise<number> {
  return (await unfinishedCasesOf(db, id)).length;
}

/**
 * Changes somebody's access, and then gives their cases to the heir, if one is named. A wrong heir
 * changes nobody's access, and a change that is refused moves no case.
 */
export async function leaveCases<Changed>(
  services: CaseServices,
  actor: Actor,
  { leaverId, heirId, isLeaving }: { leaverId: string; heirId?: string; isLeaving: boolean },
  changeAccess: () => Promise<Changed>,
): Promise<Changed> {
  if (heirId === undefined) return changeAccess();
  if (!isLeaving) {
    refuseIf(
      invalid("not_leaving", "They can still work on their cases, so they keep them.", "ownerId"),
    );
  }
  if (heirId === leaverId) {
    refuseIf(invalid("not_an_owner", "Choose somebody else to take their cases.", "ownerId"));
  }
  const heir = await ownerWithId(services, heirId);
  const changed = await changeAccess();
  for (const caseId of await unfinishedCasesOf(services.db, leaverId)) {
    await assign(services, actor, caseId, heir);
  }
  return changed;
}
