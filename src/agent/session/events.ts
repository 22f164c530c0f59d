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

/** An interrupt may come with an empty id, so it is known by its time, once it has one. */
export function identified(event: SessionEvent): SessionEvent[] {
  if (event.id) return [event];
  return event.processed_at ? [{ ...event, id: `${event.type} ${event.processed_at}` }] : [];
}

/** An event that is seen again keeps its first place. */
export function withoutRepeats(events: SessionEvent[]): SessionEvent[] {
  return [...new Map(events.map((event) => [event.id, event])).values()];
}
