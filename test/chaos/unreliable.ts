import { secondMs } from "../../src/domain/time.ts";
import type { Call, Carrier } from "./carrier.ts";
import { type ConnectorName, type Dice, declaredBy, pick, settlesWithinSeconds } from "./plan.ts";

const lineShares = { clear: 87, reply_dropped: 5, reply_never_comes: 5, request_lost: 3 };
const outcomeShares = { done: 92, pending: 4, declined: 4 };
const finalOutcomeShares = { done: 96, pending: 0, declined: 4 };
const latencyMsMax = 150;
const pendingMsMax = 4 * secondMs;

export type Line = keyof typeof lineShares;

/** A carrier that keeps every promise its connectors declare, behind a line that loses things. */
export function unreliably(dice: Dice, books: Carrier["books"]) {
  const shipmentUnder = new Map<string, string>();
  const callsSoFar = new Map<string, number>();
  const orderLines: Line[] = [];

  /** Wire references differ from run to run, so the dice go by the shipment. */
  function diceOf({ kind, shipment, wireReference }: Call): Dice {
    if (shipment) shipmentUnder.set(wireReference, shipment);
    const subject = `${kind} ${shipmentUnder.get(wireReference)}`;
    const count = (callsSoFar.get(subject) ?? 0) + 1;
    callsSoFar.set(subject, count);
    return (...question) => dice(subject, count, ...question);
  }

  function confirm(wireReference: string): void {
    for (const entry of books()) {
      if (entry.reference === wireReference && entry.status === "pending") entry.status = "booked";
    }
  }

  function answer(call: Call) {
    const roll = diceOf(call);
    const line = pick(roll("line"), lineShares);
    if (call.kind === "order") orderLines.push(line);
    if (line === "request_lost") return call.hangUp();

    // Where nobody can ask, a pending request would only wait hours for its deadline.
    const canBeAsked = declaredBy(call.connector as ConnectorName).lookup;
    const outcome = pick(roll("outcome"), canBeAsked ? outcomeShares : finalOutcomeShares);
    const listAfterMs = Math.floor(roll("lag") * settlesWithinSeconds * secondMs);
    const response = call.handle({ outcome, listAfterMs });
    if (call.kind === "order" && outcome === "pending") {
      setTimeout(confirm, roll("pending") * pendingMsMax, call.wireReference);
    }

    if (line === "reply_never_comes") return;
    const finish = () => (line === "clear" ? call.reply(response) : call.hangUp());
    setTimeout(finish, roll("latency") * latencyMsMax);
  }

  return { answer, orderLines };
}
