import { assess } from "../decision/assessment.ts";
import type { Option } from "../decision/option.ts";
import type { BookProposal, Proposal } from "../decision/proposal.ts";
import type { Situation } from "../decision/situation.ts";
import { caseRefusal, unsettledRefusal, validate } from "../decision/validator.ts";
import { audienceOf, deciders, whoMayApprove } from "./audience.ts";
import type { Notice } from "./notice.ts";

interface WantedQuote {
  option: Option;
  card: BookProposal | undefined;
}

/** The recommendation, and any quote on a card that is ready. A quote that was denied is neither. */
export function quotesWorthHaving(situation: Situation, cards: Proposal[]): WantedQuote[] {
  if (unsettledRefusal(situation) ?? caseRefusal(situation.case.version, situation)) return [];
  const recommendedId = assess(situation).recommendation.optionId;

  return situation.options.flatMap((option): WantedQuote[] => {
    const card = cards
      .filter((each) => each.grounds !== null)
      .findLast(({ action }) => action.optionId === option.id);
    if (card?.status === "pending" && !validate(card.action, situation)) return [{ option, card }];

    const isDenied =
      card?.status === "denied" && card.action.caseVersion === situation.case.version;
    return option.id === recommendedId && !isDenied ? [{ option, card: undefined }] : [];
  });
}

/** A warning for each of these options that is worth having. */
export function expiryNotices(
  situation: Situation,
  cards: Proposal[],
  optionIds: string[],
): Notice[] {
  const { id: caseId, shipmentReference, owner } = situation.case;
  const withNoCard = owner ? null : deciders;

  return quotesWorthHaving(situation, cards)
    .filter(({ option }) => optionIds.includes(option.id))
    .map(({ option, card }) => ({
      event: "quote.expiring",
      optionId: option.id,
      proposalId: card?.id ?? null,
      quoteExpiresAt: option.expiresAt,
      isExpiryAssumed: option.assumed.includes("expiresAt"),
      at: situation.now,
      caseId,
      shipmentReference,
      terms: {
        provider: option.provider,
        cost: option.cost,
        carriage: { units: option.unitsProtected, mode: option.mode, eta: option.eta?.iso ?? null },
      },
      audience: audienceOf([owner], card ? whoMayApprove(card) : withNoCard),
    }));
}
