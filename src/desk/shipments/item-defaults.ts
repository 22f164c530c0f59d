import { isSame } from "../../domain/canonical.ts";
import {
  type ItemDefault,
  type ItemDefaultsChange,
  itemDefaultsRefusal,
  itemKey,
} from "../../domain/freight/item-defaults.ts";
import { streams } from "../../domain/journal.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import {
  type ItemFilter,
  pageOfItemDefaults,
  readItemDefaults,
  removeItemDefaults,
  saveItemDefaults,
} from "../../store/desk/item-defaults.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Services } from "../services.ts";

export function listItemDefaults({ db }: Pick<Services, "db">, filter: ItemFilter) {
  return pageOfItemDefaults(db, filter);
}

/** Sets each item's defaults whole, or removes them. Only what differs is journaled. */
export async function changeItemDefaults(
  { db, clock }: Pick<Services, "db" | "clock">,
  actor: Actor,
  change: ItemDefaultsChange,
) {
  refuseIf(permissionRefusal(actor, "contribute") ?? itemDefaultsRefusal(change));
  const { set = [], remove = [] } = change;
  return db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    const stored = await readItemDefaults(tx, [...set.map(({ item }) => item), ...remove]);
    const byKey = new Map(stored.map((usual) => [itemKey(usual.item), usual]));
    const isNews = (usual: ItemDefault) => !isSame(usual, byKey.get(itemKey(usual.item)));
    const changed = set.filter(isNews);
    const removed = remove.filter((item) => byKey.has(itemKey(item)));

    if (changed.length + removed.length > 0) {
      await saveItemDefaults(tx, changed);
      await removeItemDefaults(tx, removed);
      const entry = { stream: streams.workspace, at: await clock.now(tx), actorId: actor.id };
      const data = { set: changed, removed };
      await appendToJournal(tx, [{ ...entry, type: "item_defaults.changed", data }]);
    }
    return { changed: changed.length, removed: removed.length };
  });
}
