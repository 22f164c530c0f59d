import { conflict, type Refusal } from "../refusal.ts";
import type { Instant } from "../time.ts";
import type { Forwarder } from "./forwarder.ts";
import type { OutgoingMail } from "./outgoing.ts";

// Only a request for a quote may be sent later than it was written, since it says how long it holds.
// A letter may have been overtaken, and an order goes by its booking's rules alone.

const refused = (message: string) => conflict("not_to_send", message);

export function sendingRefusal(
  { purpose, status, isSetAside }: OutgoingMail,
  { hasMailServer, replyBy, now }: { hasMailServer: boolean; replyBy?: Instant; now: Instant },
): Refusal | null {
  const isUnsent = (status === "by_hand" || status === "refused") && !isSetAside;
  if (purpose !== "request" || !isUnsent || !replyBy) {
    return refused("Only a request for a quote that has not gone out can be sent from here.");
  }
  if (!hasMailServer) return refused("No mail server is set up.");
  return replyBy <= now ? refused("Their time to answer is over. Ask them again.") : null;
}

interface Since {
  forwarder: Forwarder | undefined;
  isNeeded: boolean;
}

/** What has happened since the request was written that makes it wrong to send. */
export function overtakenRefusal({ to }: OutgoingMail, since: Since): Refusal | null {
  const { forwarder, isNeeded } = since;
  if (!isNeeded) return refused("The case is closed, so no quote is needed.");
  if (!forwarder || forwarder.isRetired) return refused("This forwarder is no longer asked.");
  return forwarder.email === to ? null : refused("Their address has changed. Ask them again.");
}
