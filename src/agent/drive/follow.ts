import { found } from "../../domain/refusal.ts";
import { hourMs, instantAt } from "../../domain/time.ts";
import { appendEvents, readEvents } from "../../store/agent/conversation.ts";
import {
  findRun,
  noteSessionAsked,
  restRun,
  setSession,
  setTrouble,
} from "../../store/agent/runs.ts";
import { troubleIn } from "../client.ts";
import { sessionParams } from "../definitions.ts";
import { identified, type SessionEvent, withoutRepeats } from "../session/events.ts";
import { foldSession, type Session } from "../session/fold.ts";
import { isListening } from "../session/pending.ts";
import { describeError } from "../session/wording.ts";
import { answerCalls } from "./calls.ts";
import { changeWaiter } from "./change-waiter.ts";
import { collectOutputs } from "./outputs.ts";
import { sendRequests } from "./requests.ts";
import { type Connection, type RunContext, RunOver } from "./run-context.ts";

/**
 * Follows a run for as long as one stream lasts. The stream does not replay, so it is opened
 * first, the history is read second, and only then is anything done.
 */
export async function follow(
  context: RunContext,
  onProgress: () => void,
): Promise<"at_rest" | "cut"> {
  const { services, agent, run } = context;
  const disconnect = new AbortController();
  const onAbort = () => disconnect.abort();
  context.signal.addEventListener("abort", onAbort);
  const waiter = changeWaiter(agent, disconnect.signal);

  try {
    const connection: Connection = {
      ...context,
      signal: disconnect.signal,
      sessionId: await sessionOf(context),
      events: await readEvents<SessionEvent>(services.db, run.id),
      sent: new Set(),
    };
    const stream = await listen(connection, waiter.wake);
    await catchUp(connection, onProgress);

    let lastEventAt = performance.now();
    for (let turn = 0; !connection.signal.aborted; turn += 1) {
      if (await storeEvents(connection, stream.received.splice(0))) {
        lastEventAt = performance.now();
        onProgress();
      }
      const isDone = await doDueWork(connection, performance.now() - lastEventAt);
      if (turn === 0) await setTrouble(services.db, run.id, null);
      if (isDone && stream.received.length === 0 && (await restRun(services.db, run.id)))
        return "at_rest";
      if (stream.hasEnded) break;
      await waiter.wait(agent.pace.lookEveryMs);
    }
    return "cut";
  } finally {
    context.signal.removeEventListener("abort", onAbort);
    disconnect.abort();
  }
}

/** Sends and answers what is due, and returns true when the run has nothing left to do. */
async function doDueWork(connection: Connection, quietForMs: number): Promise<boolean> {
  const session = foldSession(connection.events);
  if (session.status === "terminated") throw endedAtAnthropic(session);
  const isWaiting = await sendRequests(connection, session);
  await answerCalls(connection, session);

  const isSettled =
    !isWaiting && isListening(session) && quietForMs >= connection.agent.pace.quietMs;
  return isSettled && collectOutputs(connection, session, quietForMs);
}

function endedAtAnthropic({ error }: Session): RunOver {
  return new RunOver(error ? describeError(error) : "Anthropic ended the session.");
}

async function listen(connection: Connection, onChange: () => void) {
  const { agent, sessionId, signal } = connection;
  const opening = agent.client.beta.sessions.events.stream(sessionId, {}, { signal });
  const source = await opening.catch((error: unknown) => {
    const isGone = troubleIn(error, agent.client)?.status === 404;
    throw isGone ? new RunOver("Anthropic no longer has this session.") : error;
  });

  const stream = { received: [] as SessionEvent[], hasEnded: false };
  async function pump(): Promise<void> {
    for await (const event of source) {
      if ("id" in event) stream.received.push(event);
      onChange();
    }
  }
  function end(): void {
    stream.hasEnded = true;
    onChange();
  }
  // The next connection finds out what was missed or what is wrong, so errors are ignored.
  pump().then(end, end);
  return stream;
}

/** Stores the session's history, and ends the run if the session is over, which no event need say. */
async function catchUp(connection: Connection, onProgress: () => void): Promise<void> {
  const { agent, sessionId, signal } = connection;
  const { sessions } = agent.client.beta;
  const { archived_at, status } = await sessions.retrieve(sessionId, {}, { signal });

  const history: SessionEvent[] = [];
  for await (const event of sessions.events.list(sessionId, {}, { signal })) history.push(event);
  if (await storeEvents(connection, history)) onProgress();

  if (archived_at !== null) throw new RunOver("The session was archived at Anthropic.");
  if (status === "terminated") throw endedAtAnthropic(foldSession(connection.events));
}

/** Stores events before anything acts on them, and returns true if any was new. */
async function storeEvents(connection: Connection, events: SessionEvent[]): Promise<boolean> {
  if (events.length === 0) return false;
  const known = new Map(connection.events.map((event) => [event.id, JSON.stringify(event)]));
  const fresh = events
    .flatMap(identified)
    .filter((event) => known.get(event.id) !== JSON.stringify(event));
  await appendEvents(connection.services.db, connection.run.id, fresh);
  connection.events = withoutRepeats([...connection.events, ...fresh]);
  return fresh.length > 0;
}

/** Creates the run's session if it has none, first looking for one whose reply was lost. */
async function sessionOf(context: RunContext): Promise<string> {
  const { services, agent, run } = context;
  const { sessionId, sessionAskedAt } = found(await findRun(services.db, run.id), "run", run.id);
  if (sessionId) return sessionId;

  try {
    const id =
      (sessionAskedAt && (await lookFor(context, sessionAskedAt))) ?? (await create(context));
    await context.keepLease();
    await setSession(services.db, run.id, id);
    return id;
  } catch (error) {
    const trouble = troubleIn(error, agent.client);
    throw trouble?.isRefusal ? new RunOver(`The run could not start. ${trouble.message}`) : error;
  }
}

async function create({ services, agent, run, signal, keepLease }: RunContext): Promise<string> {
  await keepLease();
  await noteSessionAsked(services.db, run.id);
  const terms = sessionParams(run);
  const wanted = { ...terms, title: run.caseId, metadata: { ...terms.metadata, run: run.id } };
  return (await agent.client.beta.sessions.create(wanted, { signal })).id;
}

async function lookFor({ agent, run, signal }: RunContext, askedAt: Date): Promise<string | null> {
  // An hour allows for any difference between our clock and theirs.
  const since = instantAt(askedAt.getTime() - hourMs);
  const query = { agent_id: run.coordinator.id, "created_at[gte]": since };
  for await (const session of agent.client.beta.sessions.list(query, { signal })) {
    if (session.metadata.run === run.id) return session.id;
  }
  return null;
}
