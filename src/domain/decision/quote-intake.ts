import { isSame } from "../canonical.ts";
import type { UntrustedText } from "../text.ts";
import type { Instant } from "../time.ts";
import { type Option, optionFrom, optionsMax, type Quote } from "./option.ts";
import type { Situation } from "./situation.ts";

export interface Intake {
  added: { option: Option; note?: UntrustedText }[];
  /** The options that the carrier has replaced with other terms, under the same version. */
  restated: { option: Option; by: string }[];
  /** How many quotes the case already holds, and how many it has no room for. */
  known: number;
  leftOut: number;
}

/** A carrier's quotes as options. Asking twice adds nothing, and new terms supersede the old. */
export function optionsFromQuotes(
  quotes: (Quote & { note?: UntrustedText })[],
  situation: Situation,
  workspaceZone: string,
): Intake {
  const { policy, now } = situation;
  const intake: Intake = { added: [], restated: [], known: 0, leftOut: 0 };
  const optionAt = (position: number, quote: Quote) =>
    optionFrom(quote, { caseId: situation.case.id, position, policy, now, workspaceZone });

  for (const { note, ...quote } of quotes) {
    const added = intake.added.map(({ option }) => option);
    const position = situation.options.length + added.length;
    const offered = optionAt(position, quote);
    const isNamesake = ({ provider, quoteId }: Option) =>
      provider === offered.provider && quoteId === offered.quoteId;
    const isAmong = (held: Option[]) => (offer: Option) =>
      held.some((option) => isRepeat(offer, option, now));

    // One quote number may hold several offers, which stand or fall together.
    const offers = quotes.map((each) => optionAt(position, each)).filter(isNamesake);
    const earlier = situation.options.filter(isNamesake);
    const latestVersion = Math.max(0, ...earlier.map(({ quoteVersion }) => quoteVersion));
    const latest = earlier.filter(({ quoteVersion }) => quoteVersion === latestVersion);
    const { quoteVersion = latestVersion + 1 } = quote;
    const ofThatVersion = earlier.filter((option) => option.quoteVersion === quoteVersion);
    const isKnown =
      quote.quoteVersion === undefined && quote.quoteId !== undefined
        ? offers.every(isAmong(latest))
        : isAmong([...latest, ...ofThatVersion])(offered);

    if (isKnown || isAmong(added)(offered)) intake.known += 1;
    else if (position >= optionsMax) intake.leftOut += 1;
    else {
      intake.added.push({ option: { ...offered, quoteVersion }, note });
      const dropped = ofThatVersion
        .filter((option) => !option.withdrawn && !offers.some(isAmong([option])))
        .filter(({ id }) => !intake.restated.some(({ option }) => option.id === id));
      intake.restated.push(...dropped.map((option) => ({ option, by: offered.id })));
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
  const { id, providerVersion } = earlier;
  return isSame({ ...offered, id, expiresAt, quoteVersion, providerVersion }, earlier);
}
