import { found } from "../../domain/refusal.ts";
import { hourMs, instantAt } from "../../domain/time.ts";
import { findRun, noteSessionAsked, setSession } from "../../store/agent/runs.ts";
import { troubleIn } from "../client.ts";
import { sessionParams } from "../definitions.ts";
import { type RunContext, RunOver } from "./run-context.ts";

/** Creates the run's session if it has none, first looking for one whose reply was lost. */
export async function sessionOf(context: RunContext): Promise<string> {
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
