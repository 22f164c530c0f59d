import type { Call, Round, Session } from "./fold.ts";

export const recoveryTool = "execute_recovery";

/** A call that carries no permission is only known to be wanted once an idle event lists it. */
function isWanted({ permission, isListed }: Call): boolean {
  return permission === null ? isListed : permission !== "deny";
}

export function needsConfirmation(call: Call): boolean {
  const asks = call.permission === "ask" || (call.permission === null && !call.isCustom);
  return asks && call.confirmation === null;
}

/** The calls that wait for this server's confirmation or result, oldest first. */
export function openCalls({ calls }: Session): Call[] {
  return [...calls.values()].filter((call) => {
    const isOver = call.result !== null || call.isAbandoned || call.confirmation === "deny";
    return !isOver && isWanted(call) && (call.isCustom || needsConfirmation(call));
  });
}

/** A recovery needs a person's approval, whatever permission Anthropic gives the call. */
export function cardKindOf({ isCustom, name }: Call): "recovery" | "bash" | "write" | null {
  if (isCustom) return name === recoveryTool ? "recovery" : null;
  return name === "bash" || name === "write" ? name : null;
}

/** The calls that wait for a person. A confirmation or a result closes one for good. */
export function pendingCards(session: Session): Call[] {
  return openCalls(session).filter((call) => cardKindOf(call) && call.confirmation === null);
}

/** Whether the session has nothing in hand. The service refuses a message while a call is open. */
export function isListening(session: Session): boolean {
  const isIdle = session.status === "idle" && session.stopReason !== "requires_action";
  const isChildBusy = [...session.threads.values()].some(({ status }) => status === "running");
  const isHalted = session.isInterrupted || session.stopReason === "budget_reached";
  const isBusy = (isChildBusy && !isHalted) || session.isWritingUp;
  return session.status === "new" || (isIdle && !isBusy && openCalls(session).length === 0);
}

/** The round that ended the latest write-up, after which its files can be fetched. */
export function closingRound({ rounds, isWritingUp }: Session): Round | undefined {
  return isWritingUp ? undefined : rounds.at(-1);
}
