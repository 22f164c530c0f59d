import type { Services } from "../desk/services.ts";
import { endRunsOlderThan, forgetSession } from "../store/agent/runs.ts";
import { type Client, troubleIn } from "./client.ts";

/** Anthropic keeps a session's history until it is deleted, and its sandbox for this long. */
const keptForDays = 30;

const expired = `This run is over ${keptForDays} days old, and has ended. Start another to go on.`;

/** The transcript and the files stay in our store. What cannot be deleted now is tried next time. */
export async function deleteOldSessions(
  { db, log }: Pick<Services, "db" | "log">,
  client: Client,
  signal: AbortSignal,
): Promise<void> {
  for (const { id, sessionId } of await endRunsOlderThan(db, keptForDays, expired)) {
    try {
      await client.beta.sessions.delete(sessionId, {}, { signal });
    } catch (error) {
      if (signal.aborted) return;
      const trouble = troubleIn(error, client);
      if (!trouble) throw error;
      if (trouble.status !== 404) {
        log.warn({ runId: id }, `An old session was not deleted. ${trouble.message}`);
        // A refusal is about this session, and anything else would meet the others too.
        if (trouble.isRefusal) continue;
        return;
      }
    }
    await forgetSession(db, id);
  }
}
