import { toFile } from "@anthropic-ai/sdk";
import { tellRun } from "../../desk/agent/tell-run.ts";
import { dayMs, secondMs } from "../../domain/time.ts";
import {
  answersOf,
  isOutstanding,
  markRequest,
  requestsOf,
  type StoredRequest,
} from "../../store/agent/conversation.ts";
import { troubleIn } from "../client.ts";
import type { Session } from "../session/fold.ts";
import { countAlike, eventFor, recordFileOf } from "../session/outgoing.ts";
import { isListening } from "../session/pending.ts";
import { inspectBookings, latestReceipt } from "../tools/inspection.ts";
import { shipmentIntelligence } from "../tools/intelligence.ts";
import { redacted } from "../tools/redaction.ts";
import { inertJson } from "../tools/report.ts";
import { type Connection, sendOnce } from "./run-context.ts";

/** Sends the next request, an interrupt first, and returns true while any is waiting. */
export async function sendRequests(connection: Connection, session: Session): Promise<boolean> {
  const { services, run } = connection;
  const requests = await requestsOf(services.db, run.id);
  const waiting = requests.filter(isOutstanding);

  const interrupt = waiting.find(({ record }) => record.kind === "interrupt");
  const next = interrupt ?? waiting[0];
  if (next) {
    await deliver(connection, next, session);
    return true;
  }
  if (!(await isWriteUpDue(connection, session, requests))) return false;
  await tellRun(services, null, run, { kind: "write_up", text: null });
  return true;
}

/** A message counts as sent only once the log shows it, whatever the reply to it was. */
async function deliver(
  connection: Connection,
  request: StoredRequest,
  session: Session,
): Promise<void> {
  const { services, agent, run } = connection;
  const event = eventFor(request, run);
  const alike = countAlike(event, connection.events);
  if (request.alike_before !== null && alike > request.alike_before) {
    return markRequest(services.db, request.id, { status: "sent" });
  }
  const key = `request ${request.id}`;
  if (session.stopReason === "budget_reached") {
    // At its budget, a session refuses messages, and drops an interrupt without a trace.
    const problem = "The run had stopped at its budget.";
    return markRequest(services.db, request.id, { status: "refused", problem });
  }
  const isInterrupt = request.record.kind === "interrupt";
  if (connection.sent.has(key)) {
    // An interrupt that found nothing to stop need not show in the log.
    const isMoot = isInterrupt && isListening(session);
    return isMoot ? markRequest(services.db, request.id, { status: "sent" }) : undefined;
  }
  if (!isInterrupt && !isListening(session)) return;

  try {
    if (request.record.kind === "write_up") await mountRecord(connection, request);
    await markRequest(services.db, request.id, { status: "sending", alike_before: alike });
    await sendOnce(connection, key, event);
  } catch (error) {
    const trouble = troubleIn(error, agent.client);
    if (!trouble?.isRefusal) throw error;
    await markRequest(services.db, request.id, { status: "refused", problem: trouble.message });
  }
}

/** A write-up is due once for each approval, after the coordinator ends its turn unstopped. */
async function isWriteUpDue(
  { services, run }: Connection,
  session: Session,
  requests: StoredRequest[],
) {
  const hasFinished = session.stopReason === "end_turn" && !session.isInterrupted;
  if (!hasFinished || !isListening(session)) return false;

  const answers = [...(await answersOf(services.db, run.id)).values()];
  const carriedOut = answers.filter(({ ruling, result }) => ruling?.allow && result);
  const approved = new Set(carriedOut.flatMap(({ proposalId }) => proposalId ?? []));
  const asked = requests.filter(({ record }) => record.kind === "write_up" && record.by === null);
  return approved.size > asked.length;
}

/** The uploaded record is kept for as long as a sandbox lasts. */
const keptForSeconds = (30 * dayMs) / secondMs;

/**
 * Mounts our own account of the case for the grader. It is a read-only file and not a tool, because
 * the coordinator cannot alter it and the grader is sure to be able to read it.
 */
async function mountRecord(connection: Connection, request: StoredRequest): Promise<void> {
  const { agent, sessionId, signal } = connection;
  const { sessions, files } = agent.client.beta;
  const name = recordFileOf(request);

  const { resources } = await sessions.retrieve(sessionId, {}, { signal });
  const isMounted = resources.some(
    (each) => each.type === "file" && each.mount_path.endsWith(`/${name}`),
  );
  if (isMounted) return;

  // An upload whose reply is lost is never mounted, costs nothing, and expires.
  const file = await toFile(Buffer.from(await recordOf(connection)), name, {
    type: "application/json",
  });
  await connection.keepLease();
  const { id } = await files.upload({ file, expires_in_seconds: keptForSeconds }, { signal });
  await connection.keepLease();
  await sessions.resources.add(
    sessionId,
    { type: "file", file_id: id, mount_path: `/${name}` },
    { signal },
  );
}

async function recordOf({ services, run }: Connection): Promise<string> {
  const intelligence = await shipmentIntelligence(services, run);
  const inspection = await inspectBookings(services, run);
  const receipt = await latestReceipt(services, run);
  const facts = { ...intelligence.facts, ...inspection.facts };
  const record = { ...facts, receipt, untrusted: intelligence.quotations };
  return redacted(services.db, inertJson(record, 2));
}
