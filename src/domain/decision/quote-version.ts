import { referenceKey } from "../finance/references.ts";
import { isSameCarrier } from "../names.ts";
import { conflict, invalid, type Refusal } from "../refusal.ts";
import { newerVersionOf, type Option, type Quote } from "./option.ts";

type Identity = Pick<Quote, "provider" | "quoteId" | "quoteVersion">;

/** What makes a quote the next version of an option: its provider and id, and a higher number. */
export function nextVersionOf(
  optionId: string,
  given: Identity,
  options: Option[],
): Required<Identity> | Refusal {
  const earlier = options.find(({ id }) => id === optionId);
  if (!earlier) return invalid("option_missing", `${optionId} is not on this case.`, "supersedes");

  const newer = newerVersionOf(earlier, options);
  if (newer) {
    const message = `${newer.id} has already superseded ${optionId}. Look at that one first.`;
    return conflict("quote_superseded", message, "supersedes");
  }
  for (const field of ["provider", "quoteId"] as const) {
    if (given[field] === undefined || given[field] === earlier[field]) continue;
    const message = `A new version of ${optionId} keeps its ${field}, ${earlier[field]}.`;
    return invalid("another_quote", message, field);
  }

  const { quoteVersion = earlier.quoteVersion + 1 } = given;
  if (quoteVersion <= earlier.quoteVersion) {
    const message = `${optionId} is version ${earlier.quoteVersion}, so a new one must be higher.`;
    return invalid("version_not_higher", message, "quoteVersion");
  }
  return { provider: earlier.provider, quoteId: earlier.quoteId, quoteVersion };
}

/** The options that hold the latest version of this provider's quote number. */
export function latestUnder(
  quote: Identity & Pick<Quote, "connector">,
  options: Option[],
): Option[] {
  const { connector, provider = connector, quoteId } = quote;
  if (quoteId === undefined) return [];
  const keyOf = (id: string) => referenceKey(id) || id;
  const namesakes = options.filter(
    (option) =>
      keyOf(option.quoteId) === keyOf(quoteId) && isSameCarrier(option.provider, provider),
  );
  const highest = Math.max(...namesakes.map(({ quoteVersion }) => quoteVersion));
  return namesakes.filter(({ quoteVersion }) => quoteVersion === highest);
}

export function providerVersionOf({ providerVersion, quoteVersion }: Option): number {
  return providerVersion ?? quoteVersion;
}

/** A quote that comes again under its number is the next version, unless it names an earlier one. */
export function versionAfter(held: Option, given: Identity) {
  const { provider, quoteId } = held;
  const { quoteVersion: stated = providerVersionOf(held) } = given;
  const isEarlier = stated < providerVersionOf(held);
  const quoteVersion = isEarlier ? stated : Math.max(stated, held.quoteVersion + 1);
  return {
    provider,
    quoteId,
    quoteVersion,
    ...(quoteVersion > stated && { providerVersion: stated }),
  };
}
