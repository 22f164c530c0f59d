import { presentForAgent } from "../../desk/agent/present.ts";
import { readShipmentContext } from "../../desk/context.ts";
import type { Services } from "../../desk/services.ts";
import { viewCard } from "../../desk/views/card-view.ts";
import type { Answer, Ruling, Run, ToolResult } from "../../domain/agent/run.ts";
import { forbidden, type Refusal, Refused, refuseIf } from "../../domain/refusal.ts";
import { msBetween, secondMs } from "../../domain/time.ts";
import { addToAnswer } from "../../store/agent/conversation.ts";
import type { Call } from "../session/fold.ts";
import { tools } from "./catalog.ts";
import { inspectBookings } from "./inspection.ts";
import { inputOf, render } from "./report.ts";

// Nothing here approves or books. It puts up a card, and then reports what a person did with it.

/** How long an approved booking may sit unsent before the model is told just that. */
const unsentWaitMs = 30 * secondMs;

export function ruledOut({ code, message }: Refusal): Ruling {
  return { allow: false, by: null, code, message };
}

/** Puts up a card for the call, or stores the ruling that refuses it one. */
export async function admitRecovery(services: Services, run: Run, call: Call): Promise<Answer> {
  try {
    refuseIf(callerRefusal(call));
    const claim = inputOf(tools.execute_recovery.input, call.input);
    return await presentForAgent(services, run, {
      callId: call.id,
      claim,
      verdicts: call.verdicts,
    });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const ruling = ruledOut(error.refusal);
    return addToAnswer(services.db, { runId: run.id, callId: call.id }, { ruling });
  }
}

function callerRefusal({ threadId, confirmation }: Call): Refusal | null {
  if (threadId !== null) {
    return forbidden("child_thread", "Only the coordinator may ask for a recovery.");
  }
  return confirmation === null ? null : allowedElsewhere;
}

/** Anyone with the key can confirm a call at Anthropic. That approves nothing here. */
const allowedElsewhere = forbidden(
  "not_approved",
  "This call was allowed outside the desk, which is no approval. Nothing was booked by it.",
);

/** The ruling comes from the card, wherever that was decided, and is null until then. */
export async function rulingOnCard(
  services: Services,
  run: Run,
  call: Call,
  proposalId: string,
): Promise<Ruling | null> {
  const { status, decided, obstacle } = await viewCard(services, run.startedBy, proposalId);
  if (decided) {
    const { by, reason } = decided;
    const allow = status === "approved";
    const words = [
      `${by.name} ${status} ${proposalId}.`,
      reason && `Their reason: ${JSON.stringify(reason)}`,
      !allow && "Nothing was booked.",
    ];
    return { allow, by, code: status, message: words.filter(Boolean).join(" ") };
  }
  if (call.confirmation !== null) return ruledOut(allowedElsewhere);
  return obstacle && status !== "blocked" ? ruledOut(obstacle) : null;
}

/** Reports the approved booking, or returns null while the carrier's answer is expected. */
export async function recoveryResult(
  services: Services,
  run: Run,
  proposalId: string,
): Promise<ToolResult | null> {
  const { record, now, sendingPaused } = await readShipmentContext(services, {
    kind: "case",
    id: run.caseId,
  });
  const booking = record.bookings.find((each) => each.authorization.proposalId === proposalId);

  const isAboutToGo =
    booking?.status === "authorized" &&
    booking.action.connector.type !== "manual" &&
    !sendingPaused &&
    msBetween(booking.authorization.at, now) < unsentWaitMs;
  if (isAboutToGo || booking?.status === "sending") return null;

  // The result is never an error, because a model would take that as a cue to try again.
  return { text: render(await inspectBookings(services, run, booking?.id)), isError: false };
}
