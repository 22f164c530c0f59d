import { type JournalEntry, streams } from "../../domain/journal.ts";
import { groupBy } from "../../domain/lists.ts";
import { minuteMs, msBetween } from "../../domain/time.ts";

// Which versions of the policy, and of each person's role, a case has to show.

/** A request reads the policy and its caller's role, and may commit just after either changes. */
export const overlapMs = minuteMs;

/** Entries that accept a price, and so are held to the policy's limits as an approval is. */
const priceRulings = ["booking.settled", "booking.corrected"];

interface Sealed {
  entry: JournalEntry;
  index: number;
}

/** Every gap, the policy while decisions were made, and each role while its holder acted. */
export function contextOf<Item extends Sealed>(
  candidates: Item[],
  own: Sealed[],
  outlookVersion: number | undefined,
): Item[] {
  const inOrder = candidates.toSorted((a, b) => a.index - b.index);
  const policies = inOrder.filter(({ entry }) => "policy" in entry.data);
  const decisions = own.filter(
    ({ entry }) => "proposal" in entry.data || priceRulings.includes(entry.type),
  );
  const roles = groupBy(
    inOrder.filter(({ entry }) => "user" in entry.data),
    ({ entry }) => (entry.data as { user: { id: string } }).user.id,
  );
  const actsOf = (userId: string) => own.filter(({ entry }) => entry.actorId === userId);

  const needed = new Set([
    ...inForceOver(decisions, policies),
    ...policies.filter((each) => versionIn(each) === outlookVersion).slice(-1),
    ...[...roles].flatMap(([userId, changes]) => inForceOver(actsOf(userId), changes)),
  ]);
  return inOrder.filter((each) => needed.has(each) || each.entry.stream === streams.gaps);
}

function versionIn({ entry }: Sealed): number {
  return (entry.data as { policy: { version: number } }).policy.version;
}

function inForceOver<Item extends Sealed>(steps: Sealed[], changes: Item[]): Item[] {
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last) return [];
  return changes.filter((change, place) => {
    const next = changes[place + 1];
    if (change.index > last.index) return false;
    if (!next || next.index > first.index) return true;
    const isRestated = next.entry.type.endsWith(".restated");
    return !isRestated && msBetween(next.entry.at, first.entry.at) < overlapMs;
  });
}
