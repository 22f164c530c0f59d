import { isSame } from "../canonical.ts";
import type { UntrustedText } from "../text.ts";
import type { Instant } from "../time.ts";
import { type Option, optionFrom, optionsMax, type Quote } from "./option.ts";
import type { Situation } from "./situation.ts";

export interface Intake {
  added: { option: Option; note?: UntrustedText }[];
  /** Those that the carrier has quoted again on other terms, under the very same version. */
  restated: { option: Option; by: string }[];
  /** How many the case already holds, and how many it has no room for. */
  known: number;
  leftOut: number;
}

/** A carrier's quotes as options. Asking twice adds nothing, and new terms supersede the old. */
export function takeIn(
  quotes: (Quote & { note?: UntrustedText })[],
  situation: Situation,
  workspaceZone: string,
): Intake {
  const { policy, now } = situation;
  const options = [...situation.options];
  const intake: Intake = { added: [], restated: [], known: 0, leftOut: 0 };

  for (const { note, ...quote } of quotes) {
    const entry = {
      caseId: situation.case.id,
      position: options.length,
      policy,
      now,
      workspaceZone,
    };
    const offered = optionFrom(quote, entry);
    const earlier = options.findLast(
      ({ provider, quoteId }) => provider === offered.provider && quoteId === offered.quoteId,
    );

    if (earlier && isRepeat(offered, earlier, now)) intake.known += 1;
    else if (options.length >= optionsMax) intake.leftOut += 1;
    else {
      const quoteVersion = quote.quoteVersion ?? (earlier?.quoteVersion ?? 0) + 1;
      const option = { ...offered, quoteVersion };
      options.push(option);
      intake.added.push({ option, note });
      const isOnlyOffer = quotes.filter(({ quoteId }) => quoteId === quote.quoteId).length === 1;
      if (isOnlyOffer && earlier?.quoteVersion === quoteVersion && !earlier.withdrawn) {
        intake.restated.push({ option: earlier, by: option.id });
      }
    }
  }
  return intake;
}

/** Whether the quote has nothing new to say. */
export function isRepeat(offered: Option, earlier: Option, now: Instant): boolean {
  // An assumed expiry moves with the clock, so it renews a quote only once the old one has passed.
  const isStillAssumed = offered.assumed.includes("expiresAt") && now < earlier.expiresAt;
  const expiresAt = isStillAssumed ? earlier.expiresAt : offered.expiresAt;
  const quoteVersion = Math.max(offered.quoteVersion, earlier.quoteVersion);
  return isSame({ ...offered, id: earlier.id, expiresAt, quoteVersion }, earlier);
}
