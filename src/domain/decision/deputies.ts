import { type Colleague, deputyOf, isAway } from "../absence.ts";
import type { Case } from "../case/case.ts";
import { type Actor, may } from "../roles.ts";
import { anyOf } from "../text.ts";
import { earlierOf, hourMs, type Instant, laterOf, msBetween, plusMs } from "../time.ts";
import { approversAmong } from "./approvers.ts";
import { deputyAfterHoursOf, type Policy } from "./policy.ts";
import type { Proposal } from "./proposal.ts";

/** A deputy is left an hour before the quote expires, or half of its time if that is less. */
export function deputyDueAt({ proposed, action }: Proposal, policy: Policy): Instant {
  const usual = plusMs(proposed.at, deputyAfterHoursOf(policy) * hourMs);
  if (action.kind === "cancel") return usual;
  const halfway = plusMs(proposed.at, msBetween(proposed.at, action.quoteExpiresAt) / 2);
  return earlierOf(usual, laterOf(halfway, plusMs(action.quoteExpiresAt, -hourMs)));
}

/** Whom this card has gone to for waiting too long, or undefined while it has not. */
export function deputiesOn({ overdueCards }: Case, cardId: string): Actor[] | undefined {
  return overdueCards?.find(({ id }) => id === cardId)?.deputies;
}

/**
 * The deputies of those who could have approved it and of the case's owner, failing those the
 * managers, failing those anybody. It is only ever somebody who is here and may approve it.
 */
export function deputiesFor(
  card: Proposal,
  owner: Actor | undefined,
  people: Colleague[],
  now: Instant,
): Actor[] {
  const approvers = approversAmong(people, [card]);
  const able = approvers.filter((it) => !isAway(it, now) && it.id !== card.proposed.by.id);
  const namedIds = [...approvers, ...people.filter(({ id }) => id === owner?.id)].map(
    (person) => deputyOf(person, people, now)?.id,
  );
  const choices = [
    able.filter(({ id }) => namedIds.includes(id)),
    able.filter(({ role }) => may(role, "manage")),
    able,
  ];
  const chosen = choices.find((each) => each.length > 0) ?? [];
  return chosen.map(({ id, name, role }) => ({ id, name, role }));
}

export function overdueWording(deputies: Actor[]): string {
  if (deputies.length === 0)
    return "It has waited too long, and nobody else is here to approve it.";
  return `It has waited too long, and has gone to ${anyOf(deputies.map(({ name }) => name))}.`;
}
