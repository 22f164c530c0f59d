import type { Database, Transaction } from "./database.ts";

const deadlockDetected = "40P01";
const attemptsMax = 3;

/**
 * A transaction for work that cannot know all of its locks beforehand, as when an event moves to
 * another shipment. PostgreSQL rolls one of two such transactions back, and it is run again.
 */
export async function retryingDeadlocks<Result>(
  db: Database,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await db.transaction().execute(work);
    } catch (error) {
      const isDeadlock =
        error instanceof Error && "code" in error && error.code === deadlockDetected;
      if (!isDeadlock || attempt === attemptsMax) throw error;
    }
  }
}
