import type { Role } from "../../domain/roles.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database, Transaction } from "../database.ts";
import { type Page, type PageRequest, readPage } from "../page.ts";

export interface Invitation {
  id: string;
  /** The address is null on a link for the first admin, who gives their own. */
  email: string | null;
  role: Role;
  createdBy: string;
  expiresAt: Instant;
}

export type Closure = "accepted" | "revoked";

const columns = ["id", "email", "role", "created_by as createdBy", "expires_at"] as const;

function invitationOf(row: Omit<Invitation, "expiresAt"> & { expires_at: Date }): Invitation {
  const { id, email, role, createdBy } = row;
  return { id, email, role, createdBy, expiresAt: row.expires_at.toISOString() };
}

function selectOpen(db: Database, now: Date) {
  return db
    .selectFrom("invitations")
    .select(columns)
    .where("closed_as", "is", null)
    .where("expires_at", ">", now);
}

export async function openInvitations(db: Database, now: Date): Promise<Invitation[]> {
  return (await selectOpen(db, now).orderBy("id").execute()).map(invitationOf);
}

export async function pageOfOpenInvitations(
  db: Database,
  now: Date,
  request: PageRequest,
): Promise<Page<Invitation>> {
  const page = await readPage(db, selectOpen(db, now), "id", request);
  return { ...page, items: page.items.map(invitationOf) };
}

export async function findInvitationBySecret(
  db: Database,
  secretHash: string,
): Promise<{ invitation: Invitation; closedAs: Closure | null; seenBy: string[] } | null> {
  const row = await db
    .selectFrom("invitations")
    .select([...columns, "closed_as", "seen_by"])
    .where("secret_hash", "=", secretHash)
    .executeTakeFirst();
  return row
    ? { invitation: invitationOf(row), closedAs: row.closed_as, seenBy: row.seen_by }
    : null;
}

export async function insertInvitation(
  tx: Transaction,
  { id, email, role, createdBy, expiresAt }: Invitation,
  { secretHash, seenBy }: { secretHash: string; seenBy: string[] },
): Promise<void> {
  await tx
    .insertInto("invitations")
    .values({
      id,
      email,
      role,
      secret_hash: secretHash,
      created_by: createdBy,
      seen_by: JSON.stringify(seenBy),
      expires_at: new Date(expiresAt),
    })
    .execute();
}

export async function closeInvitation(tx: Transaction, id: string, as: Closure): Promise<void> {
  await tx.updateTable("invitations").set({ closed_as: as }).where("id", "=", id).execute();
}
