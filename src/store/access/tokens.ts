import type { Instant } from "../../domain/time.ts";
import type { Database, Transaction } from "../database.ts";
import { type Page, type PageRequest, readPage } from "../page.ts";
import { runPrepared } from "../prepared.ts";
import { type Caller, callerColumns } from "./users.ts";

export interface ApiToken {
  id: string;
  userId: string;
  name: string;
  createdBy: string;
  createdAt: Instant;
}

const columns = [
  "id",
  "user_id as userId",
  "name",
  "created_by as createdBy",
  "created_at",
] as const;

function tokenOf(row: Omit<ApiToken, "createdAt"> & { created_at: Date }): ApiToken {
  const { id, userId, name, createdBy } = row;
  return { id, userId, name, createdBy, createdAt: row.created_at.toISOString() };
}

function selectLive(db: Database) {
  return db.selectFrom("api_tokens").select(columns).where("revoked", "=", false);
}

export async function findLiveToken(db: Database, id: string): Promise<ApiToken | null> {
  const row = await selectLive(db).where("id", "=", id).executeTakeFirst();
  return row ? tokenOf(row) : null;
}

export async function liveTokensOf(db: Database, userId: string): Promise<ApiToken[]> {
  return (await selectLive(db).where("user_id", "=", userId).orderBy("id").execute()).map(tokenOf);
}

/** The list includes tokens that such an integration made for itself, since their maker could have. */
export async function integrationTokensMadeBy(db: Database, userId: string): Promise<ApiToken[]> {
  const integrations = db
    .selectFrom("api_tokens as made")
    .innerJoin("users", "users.id", "made.user_id")
    .select("users.id")
    .where("made.created_by", "=", userId)
    .where("users.role", "=", "integration");
  const rows = await selectLive(db)
    .where("user_id", "in", integrations)
    .where((row) => row("created_by", "in", [userId, row.ref("user_id")]))
    .orderBy("id")
    .execute();
  return rows.map(tokenOf);
}

/** Lists one user's tokens or, with null, everybody's. */
export async function pageOfLiveTokens(
  db: Database,
  userId: string | null,
  request: PageRequest,
): Promise<Page<ApiToken>> {
  const query = userId === null ? selectLive(db) : selectLive(db).where("user_id", "=", userId);
  const page = await readPage(db, query, "id", request);
  return { ...page, items: page.items.map(tokenOf) };
}

export async function findTokenHolder(db: Database, secretHash: string): Promise<Caller | null> {
  const [holder] = await runPrepared<Caller>(
    db,
    `select ${callerColumns} from api_tokens join users on users.id = user_id
     where secret_hash = $1 and not revoked and not disabled`,
    secretHash,
  );
  return holder ?? null;
}

export async function insertToken(
  tx: Transaction,
  { id, userId, name, createdBy }: Omit<ApiToken, "createdAt">,
  secretHash: string,
): Promise<ApiToken> {
  const row = await tx
    .insertInto("api_tokens")
    .values({ id, name, user_id: userId, created_by: createdBy, secret_hash: secretHash })
    .returning(columns)
    .executeTakeFirstOrThrow();
  return tokenOf(row);
}

export async function markTokenRevoked(tx: Transaction, id: string): Promise<void> {
  await tx.updateTable("api_tokens").set({ revoked: true }).where("id", "=", id).execute();
}

export async function setTokenMaker(tx: Transaction, id: string, userId: string): Promise<void> {
  await tx.updateTable("api_tokens").set({ created_by: userId }).where("id", "=", id).execute();
}

export async function revokedTokenIds(db: Database): Promise<string[]> {
  const rows = await db.selectFrom("api_tokens").select("id").where("revoked", "=", true).execute();
  return rows.map(({ id }) => id);
}
