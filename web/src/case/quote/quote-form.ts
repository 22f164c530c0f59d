import type { UseFormReturnType } from "@mantine/form";
import type { Schemas } from "../../api/client.ts";
import { missingLegsOf, type TypedLegs } from "../../freight/missing-legs.tsx";
import { doorToDoor, leftOutOf } from "../../freight/scope.tsx";
import { typedMoney } from "../../ui/money-input.tsx";

type Option = Schemas["Option"];
export type Rate = Schemas["Split"]["rate"];
export type Draft = ReturnType<typeof blankDraft>;
export type QuoteForm = UseFormReturnType<Draft>;

/** A number input holds text while it is empty or being typed. */
type Typed = number | string;

/** Null until somebody says. */
type Answer = boolean | null;

export function blankDraft(unitsAtRisk: number, currency: string) {
  return {
    pricing: "total" as "total" | Rate["per"],
    provider: "",
    /** The price is a total, or a rate for each unit or kilo. */
    price: { amount: "", currency },
    eta: "",
    unitsProtected: unitsAtRisk as Typed,
    minimumCharge: "",
    fees: "",
    unitWeightKg: "",
    capacity: "" as Typed,
    mode: "Air",
    scope: doorToDoor,
    legs: {} as TypedLegs,
    connector: "manual",
    description: "",
    quoteId: "",
    quoteVersion: "" as Typed,
    expiresAt: "",
    confidencePercent: "" as Typed,
    surchargesFinal: null as Answer,
    capacityConfirmed: null as Answer,
    file: null as File | null,
  };
}

/**
 * The old terms to type over. An expiry that still holds is kept, so that none is stretched. What
 * was confirmed of the old terms is not confirmed of the new, so that is asked again.
 */
export function nextDraft(earlier: Option, now: string): Draft {
  const { provider, mode, connector, quoteId, assumed } = earlier;
  const rate = earlier.split?.rate;
  const keepsExpiry = !assumed.includes("expiresAt") && earlier.expiresAt > now;
  return {
    ...blankDraft(earlier.unitsProtected, earlier.cost.currency),
    ...{ provider, mode, connector, quoteId },
    pricing: rate?.per ?? "total",
    price: rate?.price ?? earlier.cost,
    eta: earlier.quotedEta ?? earlier.eta ?? "",
    scope: earlier.scope ?? doorToDoor,
    legs: earlier.missingLegs ?? {},
    minimumCharge: rate?.minimumCharge?.amount ?? "",
    fees: rate?.fees?.amount ?? "",
    unitWeightKg: rate?.per === "kg" ? String(rate.unitWeightKg) : "",
    capacity: rate?.capacity ?? "",
    description: earlier.description ?? "",
    quoteVersion: earlier.quoteVersion + 1,
    expiresAt: keepsExpiry ? onViewersClock(earlier.expiresAt) : "",
    confidencePercent: assumed.includes("confidence") ? "" : Math.round(earlier.confidence * 100),
  };
}

/** "2027-03-14T18:00", as a date-and-time input takes it. */
export function onViewersClock(instant: string): string {
  const offsetMs = new Date(instant).getTimezoneOffset() * 60_000;
  return new Date(Date.parse(instant) - offsetMs).toISOString().slice(0, 16);
}

export function rateOf(draft: Draft, per: Rate["per"]): Rate {
  const charge = (amount: string) =>
    amount.trim() ? typedMoney({ ...draft.price, amount }) : undefined;
  const terms = {
    price: typedMoney(draft.price),
    minimumCharge: charge(draft.minimumCharge),
    fees: charge(draft.fees),
    capacity: draft.capacity === "" ? undefined : Number(draft.capacity),
  };
  return per === "kg"
    ? { per, unitWeightKg: Number(draft.unitWeightKg), ...terms }
    : { per, ...terms };
}

/** What a total and a rate have in common. */
export function termsOf(draft: Draft) {
  const { provider, mode, connector, description, quoteId, expiresAt } = draft;
  const { quoteVersion, confidencePercent, surchargesFinal, capacityConfirmed } = draft;
  return {
    ...{ provider, mode, connector, description, quoteId, surchargesFinal, capacityConfirmed },
    ...(leftOutOf(draft.scope) && { scope: draft.scope, missingLegs: missingLegsOf(draft.legs) }),
    quoteVersion: quoteVersion === "" ? null : Number(quoteVersion),
    expiresAt: expiresAt && new Date(expiresAt).toISOString(),
    confidence: confidencePercent === "" ? null : Number(confidencePercent) / 100,
  };
}

export const wholeNumber = { allowDecimal: false, allowNegative: false, hideControls: true };
