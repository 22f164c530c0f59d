import { tellRun } from "../desk/agent/tell-run.ts";
import { decide } from "../desk/decisions/decide.ts";
import type { Services } from "../desk/services.ts";
import { conflict, invalid, notFound, Refused, refuseIf } from "../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../domain/roles.ts";
import { addToAnswer, answersOf } from "../store/agent/conversation.ts";
import { type RunRecord, readRun } from "./read-run.ts";
import type { Call } from "./session/fold.ts";
import { cardKindOf, pendingCards } from "./session/pending.ts";
import { describeStop } from "./session/wording.ts";

export const intents = ["say", "ask_again", "write_up"] as const;

export interface CardDecision {
  type: "decision";
  /** The event that asked, and its thread, as the card showed them. */
  eventId: string;
  threadId: string | null;
  decision: "approve" | "deny";
  /** The card's digest, which only a recovery has. */
  digest?: string;
  reason?: string;
}

/** All that a person can send to a run. No event of the service's own is ever passed through. */
export type Input =
  | { type: "message"; intent: (typeof intents)[number]; text?: string }
  | { type: "interrupt" }
  | CardDecision;

export async function takeInput(services: Services, actor: Actor, runId: string, input: Input) {
  refuseIf(permissionRefusal(actor, "decide"));
  const runRecord = await readRun(services, runId);

  if (input.type === "decision") return decideCard(services, actor, runRecord, input);
  if (input.type === "interrupt") {
    return tellRun(services, actor, runRecord.run, { kind: "interrupt", text: null });
  }

  if (runRecord.session.stopReason === "budget_reached") {
    throw new Refused(conflict("budget_reached", describeStop("budget_reached")));
  }
  if (input.intent === "say" && !input.text) {
    throw new Refused(invalid("text_required", "A message needs some text.", "text"));
  }
  return tellRun(services, actor, runRecord.run, { kind: input.intent, text: input.text ?? null });
}

/** This only stores the decision. The run's driver reads it and tells Anthropic. */
async function decideCard(
  services: Services,
  actor: Actor,
  runRecord: RunRecord,
  wanted: CardDecision,
) {
  const call = callDecided(runRecord, wanted);
  const answer = (await answersOf(services.db, runRecord.run.id)).get(call.id);
  const allow = wanted.decision === "approve";

  const isRepeat = answer?.ruling?.by && answer.ruling.allow === allow;
  const isPending = !runRecord.endedBecause && pendingCards(runRecord.session).includes(call);
  if (!isRepeat && (!isPending || answer?.ruling)) throw new Refused(cardClosed);

  if (cardKindOf(call) === "recovery") {
    if (!answer?.proposalId) throw new Refused(noSuchCard);
    const { decision, digest = "", reason } = wanted;
    await decide(services, actor, answer.proposalId, { decision, digest, reason });
    return;
  }
  const code = allow ? "allowed" : "denied";
  const reason = wanted.reason ? ` Their reason: ${JSON.stringify(wanted.reason)}` : "";
  const ruling = {
    allow,
    by: actorOnRecord(actor),
    code,
    message: `${actor.name} ${code} it.${reason}`,
  };
  const stored = await addToAnswer(
    services.db,
    { runId: runRecord.run.id, callId: call.id },
    { ruling },
  );
  if (stored.ruling?.allow !== allow) throw new Refused(cardClosed);
}

const noSuchCard = notFound("card_not_found", "That event put up no card in this run.");
const cardClosed = conflict("card_closed", "That card is no longer waiting for a decision.");

function callDecided({ session }: RunRecord, { eventId, threadId }: CardDecision): Call {
  const call = session.calls.get(eventId);
  if (!call || !cardKindOf(call)) throw new Refused(noSuchCard);
  if (call.threadId !== threadId) {
    throw new Refused(
      conflict("thread_mismatch", "That card came from another thread.", "threadId"),
    );
  }
  return call;
}
