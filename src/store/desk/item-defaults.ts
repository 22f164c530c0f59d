import { sql } from "kysely";
import { type ItemDefaults, itemKey } from "../../domain/freight/item-defaults.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";
import { type PageRequest, readPage } from "../page.ts";

function isAmong(items: string[]) {
  return sql<boolean>`key = any(${[...new Set(items.map(itemKey))]}::text[])`;
}

export async function readItemDefaults(db: Database, items: string[]): Promise<ItemDefaults> {
  if (items.length === 0) return [];
  const query = db.selectFrom("item_defaults").select("record").where(isAmong(items));
  return (await query.orderBy("key").execute()).map(({ record }) => record);
}

export interface ItemFilter extends PageRequest {
  /** Any part of the item's name. */
  search?: string;
}

export async function pageOfItemDefaults(db: Database, { search = "", ...request }: ItemFilter) {
  const query = db
    .selectFrom("item_defaults")
    .select("record")
    .where(sql<boolean>`strpos(key, ${itemKey(search)}) > 0`);
  const page = await readPage(db, query, "key", request);
  return { ...page, items: page.items.map(({ record }) => record) };
}

export async function saveItemDefaults(tx: Transaction, defaults: ItemDefaults): Promise<void> {
  if (defaults.length === 0) return;
  await tx
    .insertInto("item_defaults")
    .values(defaults.map((usual) => ({ key: itemKey(usual.item), record: jsonb(usual) })))
    .onConflict((clash) =>
      clash.column("key").doUpdateSet((row) => ({ record: row.ref("excluded.record") })),
    )
    .execute();
}

export async function removeItemDefaults(tx: Transaction, items: string[]): Promise<void> {
  if (items.length > 0) await tx.deleteFrom("item_defaults").where(isAmong(items)).execute();
}
