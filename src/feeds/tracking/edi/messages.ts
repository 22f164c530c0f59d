import type { TrackingFormat } from "../../../domain/tracking/event.ts";
import type { Collector } from "../collector.ts";
import { unsupportedMessage } from "../limits.ts";
import type { Message } from "./envelope.ts";
import { malformedEdi } from "./scanning.ts";

/** The format that a message was read as, or else what kind of message it is. */
type Outcome = { format: TrackingFormat } | { unread: string };

/** A file may mix kinds of message. It is refused only if none of them is a status message. */
export function readMessages(
  messages: Message[],
  collector: Collector,
  read: (message: Message) => Outcome,
): TrackingFormat {
  const outcomes = messages.map((message) => {
    const countBefore = collector.events.length;
    const outcome = read(message);
    if ("unread" in outcome) message.warn(`It is ${outcome.unread}, and was left out.`);
    else if (collector.events.length === countBefore) message.warn("It holds no status.");
    return outcome;
  });

  const outcome = outcomes.find((each) => "format" in each) ?? outcomes[0];
  if (!outcome) throw malformedEdi("its envelope holds no message");
  if ("unread" in outcome) throw unsupportedMessage(outcome.unread);
  return outcome.format;
}
