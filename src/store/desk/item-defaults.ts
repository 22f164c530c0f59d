import { sql } from "kysely";
import { type ItemDefaults, itemKey } from "../../domain/freight/item-defaults.ts";
import type { Database } from "../database.ts";

export async function readItemDefaults(db: Database, items: string[]): Promise<ItemDefaults> {
  if (items.length === 0) return [];
  const keys = [...new Set(items.map(itemKey))];
  const rows = await db
    .selectFrom("item_defaults")
    .select("record")
    .where(sql<boolean>`key = any(${keys}::text[])`)
    .execute();
  return rows.map(({ record }) => record);
}
