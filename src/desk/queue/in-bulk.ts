import { Refused } from "../../domain/refusal.ts";

export interface BulkOutcome {
  done: string[];
  refused: { id: string; code: string; message: string }[];
}

/** Each case has its own transaction, so one that is refused holds up none of the others. */
export async function inBulk<Item extends { id: string }>(
  cases: Item[],
  act: (item: Item) => Promise<unknown>,
): Promise<BulkOutcome> {
  const outcome: BulkOutcome = { done: [], refused: [] };
  for (const item of cases) {
    try {
      await act(item);
      outcome.done.push(item.id);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      const { code, message } = error.refusal;
      outcome.refused.push({ id: item.id, code, message });
    }
  }
  return outcome;
}
