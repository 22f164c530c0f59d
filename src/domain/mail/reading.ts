import type { Offer, Quotation } from "../freight/offer.ts";
import type { Money } from "../money.ts";
import type { Instant, StatedTime } from "../time.ts";
import type { ReceivedMail } from "./mailbox.ts";

export const replyKinds = ["quote", "decline", "automatic", "bounce", "other"] as const;
export type ReplyKind = (typeof replyKinds)[number];

/** What a reader knows besides the message. */
export interface ReplyContext {
  receivedAt: Instant;
  /** The workspace's zone, for "today" and "tomorrow". */
  timeZone: string;
  /** The text of our own messages in this thread, which is never the forwarder's offer. */
  ourTexts: string[];
}

/** What a reply to a request for quotes says. Only a `quote` has offers. */
export interface QuoteReading {
  kind: ReplyKind;
  offers: Offer[];
}

/** What a reply to an order or a cancellation says. Whatever is in doubt is null. */
export interface OrderReading {
  kind: "confirmation" | Exclude<ReplyKind, "quote">;
  /** The forwarder's own reference, such as a booking or air waybill number. */
  reference: string | null;
  cost: Money | null;
  /** It names money that could not be read as one price. */
  isPriceInDoubt?: boolean;
  eta?: StatedTime | null;
  quoted: Quotation[];
}

/** Has a model read what the rules left blank. If the model fails, the rules' reading stands. */
export type ModelReader = (
  mail: ReceivedMail,
  context: ReplyContext,
  byRules: QuoteReading,
) => Promise<QuoteReading>;
