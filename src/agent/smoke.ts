import { setTimeout as sleep } from "node:timers/promises";
import { coordinatorModels } from "../domain/agent/run.ts";
import type { Money } from "../domain/money.ts";
import { minuteMs, secondMs } from "../domain/time.ts";
import type { Client } from "./client.ts";
import { sessionParams } from "./definitions.ts";
import { prompt } from "./prompts.ts";
import type { Provisioned } from "./provision.ts";
import { type SessionEvent, type StreamedEvent, textIn } from "./session/events.ts";
import { foldSession } from "./session/fold.ts";
import { describeError, describeStop } from "./session/wording.ts";

export const smokeAnswer = "SMOKE OK";
export const smokeBudget: Money = { minor: 25, currency: "USD" };
export const smokeModel = coordinatorModels[1];

const turnTimeoutMs = 3 * minuteMs;

export interface SmokeResult {
  sessionId: string;
  /** The fault is null if the agent gave the expected answer. */
  fault: string | null;
  cost: Money | null;
}

/** One turn of the provisioned coordinator, on the cheaper model and with no case to look at. */
export async function smoke(client: Client, ids: Provisioned): Promise<SmokeResult> {
  const { sessions } = client.beta;
  const terms = sessionParams({ ...ids, model: smokeModel, budget: smokeBudget });
  const { id } = await sessions.create({ ...terms, title: "Exception Commander smoke test" });

  const stream = await sessions.events.stream(
    id,
    {},
    { signal: AbortSignal.timeout(turnTimeoutMs) },
  );
  const text = prompt("smoke", { answer: smokeAnswer });
  await sessions.events.send(id, {
    events: [{ type: "user.message", content: [{ type: "text", text }] }],
  });

  const events = await firstTurnOn(stream);
  await archiveSession(client, id);
  return { sessionId: id, fault: faultIn(events), cost: foldSession(events).cost };
}

/** Returns the events received even if the stream broke, for the caller to judge. */
async function firstTurnOn(stream: AsyncIterable<StreamedEvent>): Promise<SessionEvent[]> {
  const events: SessionEvent[] = [];
  try {
    for await (const event of stream) {
      if ("id" in event) events.push(event);
      if (["idle", "terminated"].includes(foldSession(events).status)) break;
    }
  } catch {}
  return events;
}

function faultIn(events: SessionEvent[]): string | null {
  const { stopReason, stopExplanation, error } = foldSession(events);
  if (error) return describeError(error);
  if (stopReason === null) return "The stream ended before the turn did.";
  if (stopReason === "requires_action") return "It called a tool, and it was told not to.";
  if (stopReason !== "end_turn") return describeStop(stopReason, stopExplanation);

  const said = events.flatMap((event) =>
    event.type === "agent.message" ? textIn(event.content) : [],
  );
  const answer = said.join("\n").trim();
  return answer === smokeAnswer ? null : `It answered ${JSON.stringify(answer.slice(0, 200))}.`;
}

/** Archiving may fail harmlessly, since a session can still count as running after a turn. */
async function archiveSession(client: Client, id: string): Promise<void> {
  await sleep(secondMs);
  await client.beta.sessions.archive(id).catch(() => {});
}
