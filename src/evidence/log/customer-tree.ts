import { sha256Hex } from "../../domain/canonical.ts";

// Customers' costs of lateness, in a tree in which each name has one place. Every node is sealed
// apart, so the way to a name's place shows its cost, or that it has none, and no other name.

export interface Named {
  customer: string;
}

/** Null is an empty branch. Text stands for a node that is sealed, or withheld. */
export type CustomerNode<Cost extends Named> =
  { branches: CustomerNode<Cost>[] } | { costs: Cost[] } | null | string;

/** No branch ends above this depth, so a short list does not show where its few names lie. */
const depthMin = 8;
const depthMax = 40;

/** The path from the root to a name, in bits. Stored hashes depend on it, so it never changes. */
export function placeOf(customer: string): string {
  const name = customer.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
  const digits = sha256Hex(name).slice(0, depthMax / 4);
  return Number.parseInt(digits, 16).toString(2).padStart(depthMax, "0");
}

/** `seal` is given each node with its place, and answers with what stands for it. */
export function sealCustomers<Cost extends Named>(
  costs: Cost[],
  seal: (place: string, node: CustomerNode<Cost>) => string,
): string {
  function nodeAt(place: string, below: { at: string; cost: Cost }[]): string {
    if (place.length === depthMax) return seal(place, { costs: below.map(({ cost }) => cost) });
    if (place.length >= depthMin && below.length === 0) return seal(place, null);
    const branches = [`${place}0`, `${place}1`].map((next) =>
      nodeAt(
        next,
        below.filter(({ at }) => at.startsWith(next)),
      ),
    );
    return seal(place, { branches });
  }
  return nodeAt(
    "",
    costs.map((cost) => ({ at: placeOf(cost.customer), cost })),
  );
}

/** The costs stored under a name, which may be none. Undefined where its path is withheld. */
export function costsAt<Cost extends Named>(root: CustomerNode<Cost>, customer: string) {
  let node: CustomerNode<Cost> | undefined = root;
  for (const turn of placeOf(customer)) {
    if (!node || typeof node === "string" || !("branches" in node)) break;
    node = node.branches[Number(turn)];
  }
  if (node === null) return [];
  return typeof node === "object" && "costs" in node ? node.costs : undefined;
}
