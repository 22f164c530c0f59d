export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Replaces the item that has this id, or adds it at the end. */
export function upsert<Item extends { id: string }>(items: Item[], item: Item | undefined): Item[] {
  if (!item) return items;
  const index = items.findIndex(({ id }) => id === item.id);
  return index === -1 ? [...items, item] : items.with(index, item);
}

/** Orders text by code unit, the same on every machine. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** The same fields, less those that are undefined. */
export function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const given = {} as Fields;
  for (const key in fields) if (fields[key] !== undefined) given[key] = fields[key];
  return given;
}

export function inGroupsOf<Item>(size: number, items: Item[]): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, at) => items.slice(at * size, (at + 1) * size));
}
