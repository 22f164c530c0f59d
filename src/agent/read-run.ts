import type { Services } from "../desk/services.ts";
import { found } from "../domain/refusal.ts";
import { readEvents } from "../store/agent/events.ts";
import { findRun } from "../store/agent/runs.ts";
import type { SessionEvent } from "./session/events.ts";
import { foldSession } from "./session/fold.ts";

/** From the store alone, so any server can answer for any run, with or without a key. */
export async function readRun({ db }: Services, id: string) {
  const stored = found(await findRun(db, id), "run", id);
  const events = await readEvents<SessionEvent>(db, id);
  return { ...stored, events, session: foldSession(events) };
}

export type OpenRun = Awaited<ReturnType<typeof readRun>>;
