import type {
  BetaManagedAgentsEventParams,
  BetaManagedAgentsSessionEvent,
  BetaManagedAgentsStreamSessionEvents,
} from "@anthropic-ai/sdk/resources/beta/sessions/events";

export type SessionEvent = BetaManagedAgentsSessionEvent;
export type EventOf<Type extends SessionEvent["type"]> = Extract<SessionEvent, { type: Type }>;
export type StreamedEvent = BetaManagedAgentsStreamSessionEvents;
export type OutgoingEvent = BetaManagedAgentsEventParams;

export function textIn(content: { type: string; text?: string }[] | undefined): string {
  return (content ?? []).flatMap((block) => (block.type === "text" && block.text) || []).join("\n");
}

/** An event that is seen again keeps its first place. */
export function withoutRepeats(events: SessionEvent[]): SessionEvent[] {
  return [...new Map(events.map((event) => [event.id, event])).values()];
}
