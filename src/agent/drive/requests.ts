import { tellRun } from "../../desk/agent/tell-run.ts";
import { answersOf } from "../../store/agent/answers.ts";
import {
  isOutstanding,
  markRequest,
  requestsOf,
  type StoredRequest,
} from "../../store/agent/requests.ts";
import { troubleIn } from "../client.ts";
import type { Session } from "../session/fold.ts";
import { countAlike, eventFor } from "../session/outgoing.ts";
import { isListening } from "../session/pending.ts";
import { mountRecord } from "./record.ts";
import type { Link } from "./run-context.ts";
import { sendOnce } from "./send.ts";

/** Sends what is waiting, in order, but an interrupt first. True while anything still waits. */
export async function sendRequests(link: Link, session: Session): Promise<boolean> {
  const { services, run } = link;
  const requests = await requestsOf(services.db, run.id);
  const waiting = requests.filter(isOutstanding);

  const interrupt = waiting.find(({ record }) => record.kind === "interrupt");
  const next = interrupt ?? waiting[0];
  if (next) {
    await deliver(link, next, next === interrupt || isListening(session));
    return true;
  }
  if (!(await isWriteUpDue(link, session, requests))) return false;
  await tellRun(services, null, run, { kind: "write_up", text: null });
  return true;
}

/** A request counts as sent only once the log shows it, whatever the reply to it was. */
async function deliver(link: Link, request: StoredRequest, maySend: boolean): Promise<void> {
  const { services, agent, run } = link;
  const event = eventFor(request, run);
  const alike = countAlike(event, link.events);
  if (request.alike_before !== null && alike > request.alike_before) {
    return markRequest(services.db, request.id, { status: "sent" });
  }
  const key = `request ${request.id}`;
  if (!maySend || link.sent.has(key)) return;

  try {
    if (request.record.kind === "write_up") await mountRecord(link, request);
    await markRequest(services.db, request.id, { status: "sending", alike_before: alike });
    await sendOnce(link, key, event);
  } catch (error) {
    const trouble = troubleIn(error, agent.client);
    if (!trouble?.isRefusal) throw error;
    await markRequest(services.db, request.id, { status: "refused", problem: trouble.message });
  }
}

/** Once for each approval, when the coordinator has had its say and nobody has stopped it. */
async function isWriteUpDue({ services, run }: Link, session: Session, requests: StoredRequest[]) {
  const hasFinished = session.stopReason === "end_turn" && !session.isInterrupted;
  if (!hasFinished || !isListening(session)) return false;

  const answers = [...(await answersOf(services.db, run.id)).values()];
  const carriedOut = answers.filter(({ ruling, result }) => ruling?.allow && result);
  const approved = new Set(carriedOut.flatMap(({ proposalId }) => proposalId ?? []));
  const asked = requests.filter(({ record }) => record.kind === "write_up" && record.by === null);
  return approved.size > asked.length;
}
