import type { FreightCargo } from "../../src/domain/freight/cargo.ts";
import type { Offer } from "../../src/domain/freight/offer.ts";
import { priceOffer } from "../../src/domain/freight/rates.ts";
import type { ReceivedMail } from "../../src/domain/mail/mailbox.ts";
import type { ReplyContext } from "../../src/domain/mail/reading.ts";
import { decimalAmount } from "../../src/domain/money.ts";

export const exchange = { currency: "USD", exchangeRates: { EUR: "1.10", GBP: "1.25" } };

/** It is charged as 120 kg by air and by express. */
const usualCargo: FreightCargo = {
  weightKg: 120,
  packages: [{ count: 4, lengthCm: 60, widthCm: 50, heightCm: 40 }],
};

const ourRequest = `Please quote for this shipment (RFQ-7K2M9Q).

From: Shenzhen
To: Chicago
Cargo: 4 packages of 60 x 50 x 40 cm, 120 kg gross
Needed by: 12 January 2027
Please reply by 5 January 2027, 17:00 UTC, with your all-in price, arrival and validity.`;

/** A Monday. */
export const context: ReplyContext = {
  receivedAt: "2027-01-04T09:00:00.000Z",
  timeZone: "UTC",
  ourTexts: [ourRequest],
};

/** A pasted text, unless `rest` gives it headers. */
export function mailOf(text: string, rest: Partial<ReceivedMail> = {}): ReceivedMail {
  const headers = { messageId: null, threadIds: [], from: null, subject: "", sentAt: null };
  return { ...headers, text, attachments: [], isAutomatic: false, bounce: null, ...rest };
}

/** The figures that an offer fills in, as the fixtures label them. */
export function filledIn(offer: Offer, cargo = usualCargo): Record<string, unknown> {
  const { cost } = priceOffer(offer, { cargo, mode: "air", exchange });
  const figures = {
    cost: cost && `${cost.currency} ${decimalAmount(cost)}`,
    eta: offer.eta?.iso,
    expires: offer.expiresAt?.iso,
    number: offer.quoteNumber,
    kg: offer.statedWeightKg,
    from: offer.scope.from,
    to: offer.scope.to,
    customs: offer.scope.includesCustoms,
  };
  return Object.fromEntries(
    Object.entries(figures).filter(([, value]) => (value ?? null) !== null),
  );
}
