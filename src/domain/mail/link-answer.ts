import type { Quotation } from "../freight/offer.ts";
import { describeScope, type Scope } from "../freight/scope.ts";
import { formatMoney, type Money } from "../money.ts";
import type { StatedTime } from "../time.ts";
import { blankOffer } from "./draft.ts";
import type { OrderReading, QuoteReading } from "./reading.ts";

/** What a forwarder fills in on the page that our link opens. */
export type LinkAnswer = { note?: string } & (
  | {
      kind: "quote";
      cost: Money;
      eta: StatedTime;
      expiresAt?: StatedTime;
      scope: Scope;
      quoteNumber?: string;
    }
  | { kind: "confirmation"; reference?: string; cost?: Money; eta?: StatedTime }
  | { kind: "decline" }
);

type LinkReading = QuoteReading & { text: string; answer: OrderReading | null };

/** The form as a short message and its reading, so that it is shown and kept as any reply is. */
export function readLinkAnswer(
  given: LinkAnswer,
  { isToOrder }: { isToOrder: boolean },
): LinkReading {
  const quoted = linesOf(given);
  const opening = {
    quote: "We quote:",
    confirmation: "We confirm the order.",
    decline: "We decline.",
  };
  const text = [opening[given.kind], ...quoted.map((line) => line.text), given.note]
    .filter(Boolean)
    .join("\n");

  if (given.kind === "quote") {
    const { cost: total, eta, expiresAt = null, scope, quoteNumber = null } = given;
    const offer = { ...blankOffer, total, eta, expiresAt, scope, quoteNumber, quoted };
    return { text, kind: "quote", offers: [offer], answer: null };
  }
  const { reference = null, cost = null, eta = null } = given.kind === "confirmation" ? given : {};
  const answer = isToOrder ? { kind: given.kind, reference, cost, eta, quoted } : null;
  return { text, kind: given.kind === "decline" ? "decline" : "other", offers: [], answer };
}

function linesOf(given: LinkAnswer): Quotation[] {
  if (given.kind === "decline") return [];
  const cost = given.cost && `Total price: ${formatMoney(given.cost)}`;
  const eta = given.eta && `Arrival: ${given.eta.iso}`;
  const lines =
    given.kind === "confirmation"
      ? { reference: given.reference && `Our reference: ${given.reference}`, cost, eta }
      : {
          cost,
          eta,
          expiresAt: given.expiresAt && `Valid until: ${given.expiresAt.iso}`,
          scope: `Service: ${describeScope(given.scope, "air").replaceAll("airport", "port")}`,
          quoteNumber: given.quoteNumber && `Quote number: ${given.quoteNumber}`,
        };
  return Object.entries(lines).flatMap(([field, text]) => (text ? { field, text } : []));
}
