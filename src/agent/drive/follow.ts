import { appendEvents, readEvents } from "../../store/agent/events.ts";
import { restRun, setTrouble } from "../../store/agent/runs.ts";
import { troubleIn } from "../client.ts";
import { type SessionEvent, withoutRepeats } from "../session/events.ts";
import { foldSession } from "../session/fold.ts";
import { isListening } from "../session/pending.ts";
import { describeError } from "../session/wording.ts";
import { answerCalls } from "./calls.ts";
import { doorbell } from "./doorbell.ts";
import { sessionOf } from "./open-session.ts";
import { collectOutputs } from "./outputs.ts";
import { sendRequests } from "./requests.ts";
import { type Link, type RunContext, RunOver } from "./run-context.ts";

/**
 * Follows a run for as long as one stream lasts. The stream does not replay, so it is opened
 * first, the history is read second, and only then is anything done.
 */
export async function follow(
  context: RunContext,
  onProgress: () => void,
): Promise<"at_rest" | "cut"> {
  const { services, agent, run } = context;
  const hangUp = new AbortController();
  const passOn = () => hangUp.abort();
  context.signal.addEventListener("abort", passOn);
  const bell = doorbell(agent, hangUp.signal);

  try {
    const link: Link = {
      ...context,
      signal: hangUp.signal,
      sessionId: await sessionOf(context),
      events: await readEvents<SessionEvent>(services.db, run.id),
      sent: new Set(),
    };
    const stream = await listen(link, bell.ring);
    const isArchived = await catchUp(link, onProgress);
    if (isArchived) throw new RunOver("The session was archived at Anthropic.");

    let heardAt = performance.now();
    for (let turn = 0; !link.signal.aborted; turn += 1) {
      if (await keep(link, stream.heard.splice(0))) {
        heardAt = performance.now();
        onProgress();
      }
      const isDone = await act(link, performance.now() - heardAt);
      if (turn === 0) await setTrouble(services.db, run.id, null);
      if (isDone && stream.heard.length === 0 && (await restRun(services.db, run.id)))
        return "at_rest";
      if (stream.hasEnded) break;
      await bell.wait(agent.pace.lookEveryMs);
    }
    return "cut";
  } finally {
    context.signal.removeEventListener("abort", passOn);
    hangUp.abort();
  }
}

/** Does all that can be done now. True when nothing is left, and nothing is expected. */
async function act(link: Link, quietForMs: number): Promise<boolean> {
  const session = foldSession(link.events);
  if (session.status === "terminated") {
    throw new RunOver(
      session.error ? describeError(session.error) : "Anthropic ended the session.",
    );
  }
  const isWaiting = await sendRequests(link, session);
  await answerCalls(link, session);

  const isSettled = !isWaiting && isListening(session) && quietForMs >= link.agent.pace.quietMs;
  return isSettled && collectOutputs(link, session, quietForMs);
}

async function listen(link: Link, onChange: () => void) {
  const { agent, sessionId, signal } = link;
  const opening = agent.client.beta.sessions.events.stream(sessionId, {}, { signal });
  const source = await opening.catch((error: unknown) => {
    const isGone = troubleIn(error, agent.client)?.status === 404;
    throw isGone ? new RunOver("Anthropic no longer has this session.") : error;
  });

  const stream = { heard: [] as SessionEvent[], hasEnded: false };
  async function pump(): Promise<void> {
    for await (const event of source) {
      if ("id" in event) stream.heard.push(event);
      onChange();
    }
  }
  function end(): void {
    stream.hasEnded = true;
    onChange();
  }
  // However a stream ends, the next link finds out what was missed, or what is wrong.
  pump().then(end, end);
  return stream;
}

/** Reads the whole history. True if the session is archived, of which there is no event. */
async function catchUp(link: Link, onProgress: () => void): Promise<boolean> {
  const { agent, sessionId, signal } = link;
  const { sessions } = agent.client.beta;
  const { archived_at } = await sessions.retrieve(sessionId, {}, { signal });

  const history: SessionEvent[] = [];
  for await (const event of sessions.events.list(sessionId, {}, { signal })) history.push(event);
  if (await keep(link, history)) onProgress();
  return archived_at !== null;
}

/** Nothing is acted on before it is stored. True if any of it was new. */
async function keep(link: Link, events: SessionEvent[]): Promise<boolean> {
  if (events.length === 0) return false;
  const known = new Map(link.events.map((event) => [event.id, JSON.stringify(event)]));
  const fresh = events.filter((event) => known.get(event.id) !== JSON.stringify(event));
  await appendEvents(link.services.db, link.run.id, fresh);
  link.events = withoutRepeats([...link.events, ...fresh]);
  return fresh.length > 0;
}
