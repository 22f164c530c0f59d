import type { Services } from "../desk/services.ts";
import { found } from "../domain/refusal.ts";
import { readEvents } from "../store/agent/conversation.ts";
import { findRun } from "../store/agent/runs.ts";
import type { SessionEvent } from "./session/events.ts";
import { foldSession } from "./session/fold.ts";

/** A run is read from the store alone, so any server can show it, with or without a key. */
export async function readRun({ db }: Pick<Services, "db">, id: string) {
  const stored = found(await findRun(db, id), "run", id);
  const events = await readEvents<SessionEvent>(db, id);
  return { ...stored, events, session: foldSession(events) };
}

export type RunRecord = Awaited<ReturnType<typeof readRun>>;
