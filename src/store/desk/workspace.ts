import type { Policy } from "../../domain/decision/policy.ts";
import type { Database, Transaction } from "../database.ts";
import { saveRows } from "./save-rows.ts";

export interface Workspace {
  installationId: string;
  sendingPaused: boolean;
  /** The one in force. */
  policy: Policy;
}

export function readWorkspace(db: Database): Promise<Workspace> {
  return db
    .selectFrom(["workspace", "policies"])
    .select([
      "installation_id as installationId",
      "sending_paused as sendingPaused",
      "policies.record as policy",
    ])
    .orderBy("policies.version", "desc")
    .limit(1)
    .executeTakeFirstOrThrow();
}

export async function hasPolicy(db: Database): Promise<boolean> {
  const first = await db.selectFrom("policies").select("version").limit(1).executeTakeFirst();
  return first !== undefined;
}

export function addPolicy(tx: Transaction, policy: Policy): Promise<void> {
  return saveRows(tx, "policies", [{ record: policy }]);
}

export async function setSendingPaused(tx: Transaction, paused: boolean): Promise<void> {
  await tx.updateTable("workspace").set({ sending_paused: paused }).execute();
}
